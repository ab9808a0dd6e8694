/* Whatever a function begins with, moving it stays inside both buffers. */
#include "hooks/windows/prologue.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t code[PROLOGUE_READ] = {0};
    uint8_t out[PROLOGUE_MOVED];
    if (size > 0) {
        memcpy(code, data, size < sizeof code ? size : sizeof code);
    }
    for (size_t count = PROLOGUE_NEAR_JUMP; count <= PROLOGUE_MOST; count++) {
        size_t moved = prologue_move(code, 0x180001000, count, out, 0x1c0000000);
        CHECK(moved == 0 || (moved >= PROLOGUE_NEAR_JUMP && moved <= sizeof out));
    }
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const char plain[] = "\x48\x89\x5c\x24\x10\x55\x41\x56\x48\x8b\x05\x01\x02\x03\x04\xe9\x01\x02\x03\x04";
    static const char longest[] = "\x0f\x1f\x44\x00\x00\x48\xb8\x01\x02\x03\x04\x05\x06\x07\x08"
                                  "\x65\x48\xc7\x84\x24\x01\x02\x03\x04\x01\x02\x03\x04";
    add(plain, sizeof plain);
    add(longest, sizeof longest);
}
