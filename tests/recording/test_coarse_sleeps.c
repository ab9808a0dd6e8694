/* On Windows a sleep of 1 ms can last 16, so a wait must go by the clock, and never count its sleeps. */
#include "channel/run.h"
#include "sentry/shared_file.h"
#include "support/check.h"

enum { COARSE_MS = 50 };

static unsigned sleeps;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void __real_os_sleep_ms(uint32_t ms);
void __wrap_os_sleep_ms(uint32_t ms);

void __wrap_os_sleep_ms(uint32_t ms)
{
    sleeps++;
    __real_os_sleep_ms(ms > COARSE_MS ? ms : COARSE_MS);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void wait_for_the_games_output_keeps_its_limit(void)
{
    static settings s;
    CHECK(settings_from_options(&(crashcam_options){.directory = "unused"}, &s) == CRASHCAM_OK);
    channel *c = channel_create(&s, NULL);
    CHECK(c);
    channel_give_output(c, 0);
    sleeps = 0;
    channel_await_output(c, 250);
    CHECK(sleeps <= 250 / COARSE_MS + 1);
    channel_close(c);
}

static void wait_for_a_stuck_sender_keeps_its_limit(void)
{
    char directory[OS_PATH_SIZE];
    scratch_directory(directory);
    os_file *held = shared_file_open(directory, "shared", OS_OPEN_LOCK_FILE);
    sleeps = 0;
    os_file *second = shared_file_open(directory, "shared", OS_OPEN_LOCK_FILE);
    CHECK(held && second && sleeps > 0 && sleeps <= 1000 / COARSE_MS + 1);
    os_file_close(second);
    os_file_close(held);
    CHECK(path_remove_tree(directory));
}

int main(void)
{
    RUN(wait_for_the_games_output_keeps_its_limit);
    RUN(wait_for_a_stuck_sender_keeps_its_limit);
    return 0;
}
