/* Finds the recording for a hook that sees input, and passes on only what is the game's. */
#include "hooks/input.h"

#include "channel/members.h"
#include "channel/outer_run.h"
#include "channel/status.h"
#include "os/hook_stop.h"

static channel *_Atomic opened;

/* Takes the channel, which may be null. One that it replaces stays open, since another thread may be using it. */
static void adopt(channel *c)
{
    if (c && (channel_settings(c)->input || channel_settings(c)->hotkey.code)) {
        os_hook_stop_watch();
        opened = c;
    } else {
        channel_close(c);
    }
}

channel *hook_input_channel(bool is_played)
{
    static atomic_bool has_tried_name, has_asked_run;
    problem why;
    if (!has_tried_name && !atomic_exchange(&has_tried_name, true)) {
        char name[OS_SHARED_NAME_SIZE];
        adopt(os_get_environment(OS_CHANNEL_VARIABLE, name, sizeof name) ? channel_open(name, &why) : NULL);
    }
    /* Asking `run` for a way out of a sandbox restarts the recording, which only a game may. */
    if (is_played && (!opened || channel_stop_is_asked(opened)) && !atomic_exchange(&has_asked_run, true)) {
        adopt(channel_find_outer_run(&why).channel);
        hook_input_is_watched(opened);
    }
    return opened;
}

void hook_input_is_watched(channel *c)
{
    if (c) {
        channel_note_input_source(c, INPUT_OF_HOOK, os_pid());
    }
}

static bool is_the_games(const channel *c, input_origin origin)
{
    followed_window followed;
    member_identity capturer;
    return origin.is_of_followed_window || !channel_read_followed(c, &followed) ||
           channel_read_member(c, followed.member, &capturer) != MEMBER_JOINED || capturer.process.pid == os_pid();
}

void hook_offer_input(channel *c, const crashcam_input *input, input_origin origin)
{
    const settings *s = channel_settings(c);
    bool is_games = is_the_games(c, origin);
    if (s->input && channel_input_source(c, INPUT_OF_GAME) != os_pid()) {
        /* After a failed crashcam_start, the game's masks and pauses are unknown. */
        client_pass_input(c, &s->input_keys, input, !is_games || os_hook_stop_is_raised());
    }
    if (is_games && origin.has_focus) {
        client_obey_hotkey(c, input);
    }
}
