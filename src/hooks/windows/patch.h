/* Puts our functions in the place of others by changing tables of pointers. No code of the game's or the system's
 * is rewritten, so there is nothing to disassemble, and an overlay that does rewrite code still works. */
#ifndef CRASHCAM_HOOKS_WINDOWS_PATCH_H
#define CRASHCAM_HOOKS_WINDOWS_PATCH_H

#include "capture/d3d/com.h"
#include "os/windows/win32.h"

typedef void (*function)(void);

/* ---- Functions that a DLL exports (patch.c) ---- */

typedef struct route {
    const wchar_t *module; /* null ends a list */
    const char *name;
    function replacement;
    function *original; /* set before anyone can call the replacement */
} route;

/* From now on every import of these functions, and every GetProcAddress, leads to the replacement. It loads none
 * of their modules, and waits for those that are not loaded yet. `lists` ends with null. Call it once, from
 * DllMain. */
void patch_routes(const route *const *lists);

/* Stores a pointer, or a 32-bit word, whole and whatever its page's protection. */
bool patch_store(void *place, uintptr_t value, size_t size);

/* ---- Methods of a COM class (methods.c) ---- */

/* Replaces a method for every object that shares this one's table. A repeat does nothing. `object` may be null. */
void patch_method(void *object, size_t offset, function replacement);
/* What the replacement must call for this object. */
function patch_original(void *object, function replacement);

#define PATCH_METHOD(object, table, method, replacement) \
    patch_method(object, offsetof(table, method), (function)(replacement))

#endif
