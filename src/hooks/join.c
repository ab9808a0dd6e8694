/* Joins the recording of `crashcam run` as a passive member, once. */
#include "hooks/join.h"

#include "channel/outside.h"
#include "os/os.h"
#include "sink/sink.h"

#include <stdio.h>
#include <string.h>

enum { UNTRIED, JOINING, SETTLED };

static _Atomic int stage;
static crashcam *joined;
static atomic_bool turn_is_taken;

static void say_errors(void *name, uint32_t level, const char *message)
{
    if (level == CRASHCAM_LOG_ERROR) {
        fprintf(stderr, "crashcam: %s cannot record: %s\n", (const char *)name, message);
    }
}

crashcam *hook_join(const char *name)
{
    int untried = UNTRIED;
    if (stage == UNTRIED && atomic_compare_exchange_strong(&stage, &untried, JOINING)) {
        crashcam_options options = {.struct_size = sizeof options,
                                    .passive = 1,
                                    .log_callback = say_errors,
                                    .log_user_data = (void *)name};
        crashcam_start(&options, &joined);
        stage = SETTLED;
    }
    while (stage != SETTLED) {
        os_sleep_ms(1);
    }
    return joined;
}

void hook_forget_recording(void)
{
    joined = NULL;
    stage = UNTRIED;
    turn_is_taken = false;
}

void hook_complain(crashcam *cam, const char *reason)
{
    channel_bar_window_of_run();
    sink_log(cam, CRASHCAM_LOG_ERROR, "%s", reason);
}

uint32_t hook_wanted_conversion(uint32_t automatic, uint32_t gpu, uint32_t cpu)
{
    char value[64];
    if (!os_get_environment("CRASHCAM_CAPTURE", value, sizeof value) || strcmp(value, "auto") == 0) {
        return automatic;
    }
    if (strcmp(value, "gpu") == 0 || strcmp(value, "cpu") == 0) {
        return value[0] == 'g' ? gpu : cpu;
    }
    fprintf(stderr, "crashcam: CRASHCAM_CAPTURE=%s is ignored: it must be gpu, cpu or auto\n", value);
    return automatic;
}

bool hook_try_turn(void)
{
    return !atomic_exchange(&turn_is_taken, true);
}

void hook_end_turn(void)
{
    turn_is_taken = false;
}
