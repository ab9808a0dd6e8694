/* Moves the first instructions of an x64 function elsewhere. It knows those that compilers and other hooks put
 * there, and refuses the rest. */
#ifndef CRASHCAM_HOOKS_WINDOWS_PROLOGUE_H
#define CRASHCAM_HOOKS_WINDOWS_PROLOGUE_H

#include <stddef.h>
#include <stdint.h>

enum {
    PROLOGUE_NEAR_JUMP = 5,
    PROLOGUE_FAR_JUMP = 14,
    PROLOGUE_MOST = 16, /* that can be asked for */
    PROLOGUE_READ = 32,
    PROLOGUE_MOVED = PROLOGUE_READ + PROLOGUE_FAR_JUMP
};

/* `code` is a copy of the function at `from`. Writes to `out` what does the same from the address `to`, without
 * running the function's first `count` bytes. Returns its size, or 0 for a prologue that cannot be moved. */
size_t prologue_move(const uint8_t code[PROLOGUE_READ], uint64_t from, size_t count, uint8_t out[PROLOGUE_MOVED],
                     uint64_t to);

/* It works from any address, and changes no register. */
void prologue_write_far_jump(uint8_t out[PROLOGUE_FAR_JUMP], uint64_t target);

#endif
