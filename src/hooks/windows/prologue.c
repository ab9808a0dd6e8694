/* Measures x64 instructions, and corrects the two kinds that depend on their own address. */
#include "hooks/windows/prologue.h"

#include <stdbool.h>
#include <string.h>

enum { REX_W = 0x08, TWO_BYTES = 0x0f00, JUMP = 0xe9, GROUP_5 = 0xff, RETURN = 0xc3 };

typedef struct opcode_range {
    uint16_t first, last;
    bool has_modrm;
    uint8_t immediate; /* bytes */
} opcode_range;

/* Calls and conditional or short jumps are left out: from elsewhere they need unwind data or a longer form. */
/* clang-format off */
static const opcode_range opcodes[] = {
    {0x00, 0x03, true, 0}, {0x08, 0x0b, true, 0}, {0x20, 0x23, true, 0}, /* add, or, and */
    {0x28, 0x2b, true, 0}, {0x30, 0x33, true, 0}, {0x38, 0x3b, true, 0}, /* sub, xor, cmp */
    {0x50, 0x5f, false, 0}, {0x68, 0x68, false, 4},                      /* push, pop */
    {0x81, 0x81, true, 4}, {0x80, 0x80, true, 1}, {0x83, 0x83, true, 1}, /* arithmetic with a constant */
    {0x84, 0x8b, true, 0}, {0x63, 0x63, true, 0}, {0x8d, 0x8d, true, 0}, /* test, xchg, mov, movsxd, lea */
    {0xb8, 0xbf, false, 4}, {0xc6, 0xc6, true, 1}, {0xc7, 0xc7, true, 4},/* mov of a constant */
    {0xf6, 0xf6, true, 1},                                               /* test of a byte */
    {0x90, 0x90, false, 0}, {0x0f1e, 0x0f1f, true, 0},                   /* nop, endbr64 */
    {0x0f10, 0x0f11, true, 0}, {0x0f28, 0x0f29, true, 0},                /* movups, movaps */
    {0x0f57, 0x0f57, true, 0}, {0x0fb6, 0x0fb7, true, 0},                /* xorps, movzx */
    {JUMP, JUMP, false, 4}, {GROUP_5, GROUP_5, true, 0},
};
/* clang-format on */

typedef struct instruction {
    size_t size;     /* 0 if it is not known; at most 15 */
    size_t relative; /* where it holds a 32-bit distance from its own end, or 0 */
    unsigned opcode;
    bool leaves; /* the next one does not run */
} instruction;

static const opcode_range *range_of(unsigned opcode)
{
    for (size_t i = 0; i < sizeof opcodes / sizeof *opcodes; i++) {
        if (opcode >= opcodes[i].first && opcode <= opcodes[i].last) {
            return &opcodes[i];
        }
    }
    return NULL;
}

static instruction decode(const uint8_t *code)
{
    const instruction unknown = {0};
    bool half_width = code[0] == 0x66;
    size_t at = half_width || code[0] == 0x65 || code[0] == 0xf2 || code[0] == 0xf3;
    uint8_t rex = (code[at] & 0xf0) == 0x40 ? code[at++] : 0;
    instruction found = {.opcode = code[at++]};
    if (found.opcode == TWO_BYTES >> 8) {
        found.opcode = TWO_BYTES | code[at++];
    }
    const opcode_range *range = range_of(found.opcode);
    if (!range || (half_width && range->immediate == 4)) {
        return unknown;
    }
    if (found.opcode == JUMP) {
        found.relative = at;
        found.leaves = true;
    }
    if (range->has_modrm) {
        unsigned mode = code[at] >> 6;
        unsigned operation = code[at] >> 3 & 7;
        unsigned base = code[at++] & 7;
        found.leaves = found.opcode == GROUP_5 && operation == 4;
        /* In these the middle field chooses among instructions, and only some are known. */
        if ((found.opcode == GROUP_5 && operation > 1 && !found.leaves) ||
            ((found.opcode == 0xc6 || found.opcode == 0xc7 || found.opcode == 0xf6) && operation != 0)) {
            return unknown;
        }
        found.relative = mode == 0 && base == 5 ? at : 0;
        base = mode != 3 && base == 4 ? code[at++] & 7 : base;
        at += mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
    }
    found.size = at + (range->first == 0xb8 && rex & REX_W ? 8 : range->immediate);
    return found;
}

void prologue_write_far_jump(uint8_t out[PROLOGUE_FAR_JUMP], uint64_t target)
{
    static const uint8_t through_next_word[] = {0xff, 0x25, 0, 0, 0, 0};
    memcpy(out, through_next_word, sizeof through_next_word);
    memcpy(out + sizeof through_next_word, &target, sizeof target);
}

size_t prologue_move(const uint8_t code[PROLOGUE_READ], uint64_t from, size_t count, uint8_t out[PROLOGUE_MOVED],
                     uint64_t to)
{
    size_t at = 0;
    while (at < count) {
        instruction next = decode(code + at);
        size_t end = at + next.size;
        if (next.size == 0 || (next.leaves && end < PROLOGUE_NEAR_JUMP)) {
            return 0;
        }
        memcpy(out + at, code + at, next.size);
        if (next.relative) {
            int32_t distance;
            memcpy(&distance, code + at + next.relative, sizeof distance);
            uint64_t target = from + end + (uint64_t)(int64_t)distance;
            if (next.opcode == JUMP) {
                prologue_write_far_jump(out + at, target);
                return at + PROLOGUE_FAR_JUMP;
            }
            distance = (int32_t)(target - (to + end));
            if (to + end + (uint64_t)(int64_t)distance != target) {
                return 0;
            }
            memcpy(out + at + next.relative, &distance, sizeof distance);
        }
        if (next.leaves) {
            return end;
        }
        at = end;
    }
    /* A linker folds a function that only returns a constant into all its twins, whatever their arguments. */
    if (code[at] == RETURN) {
        return 0;
    }
    prologue_write_far_jump(out + at, from + at);
    return at + PROLOGUE_FAR_JUMP;
}
