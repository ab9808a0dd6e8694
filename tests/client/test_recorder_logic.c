/* The recorder's and the command's decisions that need no process: ends, idleness and values as typed. */
#include "cli/flags.h"
#include "recorder/idleness.h"
#include "recorder/processes.h"
#include "support/check.h"

static void each_end_has_the_reason_of_the_manual(void)
{
    const ending_kind without_goodbye = os_fault_is_exit_code ? ENDING_CRASH : ENDING_EXIT;
    const struct {
        os_end end;
        member_state state;
        ending_kind linked, launched;
    } cases[] = {
        {{OS_END_FAULT, 11}, MEMBER_JOINED, ENDING_CRASH, ENDING_CRASH},
        {{OS_END_FAULT, 11}, MEMBER_EXITING, ENDING_CRASH, ENDING_CRASH},
        {{OS_END_FAULT, 11}, MEMBER_LEFT, ENDING_CLEAN, ENDING_CRASH},
        {{OS_END_FAULT, 11}, MEMBER_REPORTED, ENDING_CLEAN, ENDING_CLEAN},
        {{OS_END_UNKNOWN, 0}, MEMBER_JOINED, ENDING_CRASH, ENDING_CRASH},
        {{OS_END_UNKNOWN, 0}, MEMBER_EXITING, ENDING_EXIT, ENDING_CLEAN},
        {{OS_END_EXITED, 0}, MEMBER_EXITING, ENDING_EXIT, ENDING_CLEAN},
        {{OS_END_EXITED, 3}, MEMBER_EXITING, ENDING_EXIT, ENDING_EXIT},
        {{OS_END_EXITED, 3}, MEMBER_JOINED, without_goodbye, without_goodbye},
        {{OS_END_INTERRUPTED, 15}, MEMBER_JOINED, ENDING_CLEAN, ENDING_CLEAN},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_THAT(processes_judge(cases[i].end, cases[i].state, false) == cases[i].linked, "case %u",
                   (unsigned)i);
        CHECK_THAT(processes_judge(cases[i].end, cases[i].state, true) == cases[i].launched, "case %u",
                   (unsigned)i);
    }
}

static void a_minute_frozen_is_not_idleness(void)
{
    idleness idle = {0};
    int64_t now_ns = 100 * NS_PER_SECOND;
    idleness_look(&idle, 1, now_ns);
    for (int look = 1; look <= 50; look++) {
        CHECK(idleness_look(&idle, 1, now_ns += 20 * NS_PER_MS) == look * 20 * NS_PER_MS);
    }
    CHECK(idleness_look(&idle, 1, now_ns += 60 * NS_PER_SECOND) == 0);
    CHECK(idleness_look(&idle, 1, now_ns += NS_PER_MS) == NS_PER_MS && idleness_look(&idle, 2, now_ns + 1) == 0);
}

static void values_are_read_as_people_type_them(void)
{
    enum { REFUSED = 0 };
    static const struct {
        bool (*read)(const flag *self, const char *text, problem *why);
        const char *text;
        uint32_t value;
    } cases[] = {
        {flag_duration, "10", 10000},      {flag_duration, "10s", 10000},
        {flag_duration, " 1.5 M ", 90000}, {flag_duration, "200ms", 200},
        {flag_duration, ".5", 500},        {flag_duration, "2min", 120000},
        {flag_duration, "-1", REFUSED},    {flag_duration, "1e3", REFUSED},
        {flag_duration, "1,5s", REFUSED},  {flag_duration, "", REFUSED},
        {flag_duration, "nan", REFUSED},   {flag_bitrate, "2M", 2000},
        {flag_bitrate, "2000k", 2000},     {flag_bitrate, "2.5Mbps", 2500},
        {flag_bitrate, "800", 800},        {flag_count, "60", 60},
        {flag_count, "29.97", REFUSED},    {flag_count, "99999999999999999999", REFUSED},
        {flag_size, "1920X1080", 1920},    {flag_size, "640 \xc3\x97 360", 640},
        {flag_size, "1920", REFUSED},      {flag_size, "640x360x2", REFUSED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t values[2] = {REFUSED, 0};
        problem why = {""};
        bool read = cases[i].read(&(flag){.target = values, .least = 1, .most = 1000000}, cases[i].text, &why);
        CHECK_THAT(read ? values[0] == cases[i].value : cases[i].value == REFUSED && why.text[0], "%s",
                   cases[i].text);
    }
    uint64_t bytes;
    CHECK(flag_bytes(&(flag){.target = &bytes, .most = UINT32_MAX}, "9M", NULL) && bytes == 9 << 20);
}

int main(void)
{
    RUN(each_end_has_the_reason_of_the_manual);
    RUN(a_minute_frozen_is_not_idleness);
    RUN(values_are_read_as_people_type_them);
    return 0;
}
