/* Names frames long after the crash, from folders of debug files. */
#ifndef CRASHCAM_STACKS_SYMBOLS_H
#define CRASHCAM_STACKS_SYMBOLS_H

#include "stacks/stacks.h"

typedef struct stack_symbols stack_symbols;

/* Lists the files in these folders and below by their build ids. Null if one of the folders cannot be read. */
stack_symbols *stack_symbols_open(const char *const *folders, size_t count, problem *why);
void stack_symbols_close(stack_symbols *symbols); /* accepts null */

/* Names the frames of each module whose build id is listed. A frame keeps its names unless the new ones say as
 * much. Trouble with a file becomes a note. Returns how many modules of the frames had a file. */
size_t stack_symbols_apply(const stack_symbols *symbols, uint32_t limit_ms, stacks *s);

#endif
