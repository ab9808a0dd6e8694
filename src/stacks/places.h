/* Puts the names that were looked up into a `stacks`. */
#ifndef CRASHCAM_STACKS_PLACES_H
#define CRASHCAM_STACKS_PLACES_H

#include "stacks/stacks.h"

enum { STACKS_MOST_PLACES = 33 }; /* at one address */

typedef struct stack_place {
    char function[STACKS_FUNCTION_SIZE], file[STACKS_NAME_SIZE]; /* empty: unknown. They need no terminator */
    uint32_t line;
} stack_place;

/* A return address may lie in the next line or the next function, so the call before it is what is looked up. */
uint64_t stacks_lookup_address(const stack_thread *thread, size_t index);

/* Gives the places at such an address, the innermost of the inlined ones first, and returns their number. */
typedef size_t (*stack_place_finder)(const void *user, int32_t module, uint64_t address, stack_place *out,
                                     size_t most);

/* A frame keeps the names that it has unless the new ones say as much. */
void stacks_rename(stacks *s, stack_place_finder find, const void *user);

#endif
