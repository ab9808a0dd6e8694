/* Prologues as compilers and other hooks write them. The lengths are objdump's. */
#include "hooks/windows/prologue.h"
#include "support/check.h"

#define FROM UINT64_C(0x7ff800001000)
#define TO (FROM + 0x20000)

static uint8_t code[PROLOGUE_READ], out[PROLOGUE_MOVED];

static size_t move(const char *hex, uint64_t to)
{
    memset(code, 0xcc, sizeof code);
    for (uint8_t *byte = code; *hex;) {
        char *end;
        *byte++ = (uint8_t)strtoul(hex, &end, 16);
        hex = end;
    }
    return prologue_move(code, FROM, PROLOGUE_NEAR_JUMP, out, to);
}

static bool jumps(size_t at, uint64_t target)
{
    return memcmp(out + at, "\xff\x25\0\0\0\0", 6) == 0 && memcmp(out + at + 6, &target, sizeof target) == 0;
}

static void whole_instructions_are_moved_and_lead_to_the_rest(void)
{
    static const struct {
        const char *hex;
        size_t size;
    } prologues[] = {
        {"48 89 5c 24 10 48 89 74 24 20", 5},  /* mov [rsp+16], rbx */
        {"40 55 53 56 57 41 54", 5},           /* pushes */
        {"48 8b c4 48 89 58 08", 7},           /* mov rax, rsp; mov [rax+8], rbx */
        {"4c 8b dc 48 81 ec 88 00 00 00", 10}, /* mov r11, rsp; sub rsp, 0x88 */
        {"48 83 ec 28 45 33 c9", 7},           /* sub rsp, 40; xor r9d, r9d */
        {"48 8d a4 24 00 00 00 00", 8},        /* Wine's room for a patch */
        {"66 90 0f 1f 44 00 00", 7},           /* nops */
        {"f3 0f 1e fa 41 57", 6},              /* endbr64; push r15 */
        {"53 0f 29 74 24 20", 6},              /* movaps [rsp+32], xmm6 */
        {"65 48 8b 04 25 30 00 00 00", 9},     /* mov rax, gs:[48] */
        {"c7 44 24 08 01 00 00 00", 8},        /* mov dword [rsp+8], 1 */
        {"53 f6 41 08 02", 5},                 /* test byte [rcx+8], 2 */
        {"48 b8 01 02 03 04 05 06 07 08 ff e0", 10},
    };
    for (size_t i = 0; i < COUNT_OF(prologues); i++) {
        size_t size = prologues[i].size;
        CHECK_THAT(move(prologues[i].hex, TO) == size + PROLOGUE_FAR_JUMP && memcmp(out, code, size) == 0 &&
                       jumps(size, FROM + size),
                   "%s", prologues[i].hex);
    }
}

static void what_is_relative_keeps_its_target(void)
{
    CHECK(move("e9 fb ef ff ff", TO) == PROLOGUE_FAR_JUMP && jumps(0, FROM - 0x1000));
    CHECK(move("48 83 e9 08 e9 07 00 00 00", TO) == 4 + PROLOGUE_FAR_JUMP && jumps(4, FROM + 16));
    CHECK(move("48 ff 25 10 00 03 00", TO) == 7 && memcmp(out, "\x48\xff\x25\x10\0\x01\0", 7) == 0);
    CHECK(move("83 3d 00 00 00 00 05", TO) == 7 + PROLOGUE_FAR_JUMP &&
          memcmp(out, "\x83\x3d\0\0\xfe\xff\x05", 7) == 0);
    CHECK_THAT(move("48 8b 05 00 00 00 00", FROM + (UINT64_C(1) << 32)) == 0, "it is out of reach");
}

static void the_rest_is_refused(void)
{
    static const char *const prologues[] = {
        "eb 03",             /* a short jump */
        "48 85 c9 74 05",    /* a conditional one */
        "53 e8 00 00 00 00", /* a call */
        "53 ff 50 08 90",    /* an indirect one */
        "31 c0 c3",          /* too short */
        "ff 60 40",          /* too short */
        "b8 01 40 00 80 c3", /* a stub */
        "cc",                /* a debugger's breakpoint */
        "c5 f8 77",          /* AVX */
        "66 81 f9 01 00",    /* a 16-bit constant */
    };
    for (size_t i = 0; i < COUNT_OF(prologues); i++) {
        CHECK_THAT(move(prologues[i], TO) == 0, "%s", prologues[i]);
    }
}

int main(void)
{
    RUN(whole_instructions_are_moved_and_lead_to_the_rest);
    RUN(what_is_relative_keeps_its_target);
    RUN(the_rest_is_refused);
    return 0;
}
