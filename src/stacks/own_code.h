/* Tells the game's own frames from those that every crash has, and gives a function's name in its short form. */
#ifndef CRASHCAM_STACKS_OWN_CODE_H
#define CRASHCAM_STACKS_OWN_CODE_H

#include <stdbool.h>
#include <stddef.h>

/* "int ns::List<int>::at(int) const" gives "ns::List::at". Debug files and symbol tables agree on this form. */
void function_short_name(const char *function, char *out, size_t size);

/* False for the C library, the C++ runtime, sanitizers, drivers, crash reporters and crashcam. Either name may be
 * empty; `short_name` is function_short_name's. */
bool is_own_code(const char *module, const char *short_name);

/* For a frame with no module. False for .NET's class library, which throws most of a C# game's exceptions. */
bool is_own_script(const char *function);

#endif
