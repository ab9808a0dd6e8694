/* What happens on every presented frame: whether its window is followed, and whether it is due. */
#include "channel/members.h"
#include "channel/status.h"
#include "channel/threads.h"
#include "os/hook_stop.h"
#include "sink/follow.h"
#include "sink/privacy.h"

static void refresh_followed(sink_state *sink)
{
    uint64_t edition = channel_followed_edition(sink->channel);
    if (edition != sink->followed_edition) {
        sink->followed_edition = edition;
        member_identity game;
        /* For good: after the game's crashcam_stop, its window still shows what only the game knows to mask. */
        sink->yielded =
            (channel_read_followed(sink->channel, &sink->followed) && sink->passive && !sink->followed.passive &&
             channel_read_member(sink->channel, sink->followed.member, &game) != MEMBER_FREE &&
             game.process.pid == sink->pid) ||
            sink->yielded;
        sink->own_window = sink->followed.member == sink->member ? sink->followed.window : 0;
    }
}

static bool wins_the_picture(sink_state *sink, const followed_window *challenger, int64_t now_ns)
{
    uint64_t presents = channel_presents(sink->channel);
    sink->unanswered = presents == sink->followed_presents ? sink->unanswered + 1 : 1;
    sink->followed_presents = presents;
    uint64_t last_ns = (uint64_t)channel_present_ns(sink->channel, presents);
    return follow_challenger_wins(
        &(follow_contest){.followed = sink->followed,
                          .challenger = *challenger,
                          .followed_is_there = channel_member_is_joined(sink->channel, sink->followed.member),
                          .followed_idle_ns = (int64_t)((uint64_t)now_ns - last_ns),
                          .unanswered = sink->unanswered});
}

/* Whether this picture's window is the one that is recorded, or becomes it. */
static bool is_followed(sink_state *sink, const sink_picture *picture, int64_t now_ns)
{
    refresh_followed(sink);
    bool minimised = picture->width <= 1 || picture->height <= 1;
    followed_window ours = {.window = picture->window,
                            .window_kind = picture->window_kind,
                            .member = sink->member,
                            .passive = sink->passive,
                            .area = minimised ? sink->followed.area : picture->width * picture->height,
                            .minimised = minimised};
    bool is_ours = sink->followed.member == ours.member && sink->followed.window == ours.window;
    if (!is_ours && (sink->yielded || !wins_the_picture(sink, &ours, now_ns))) {
        return false;
    }
    if (!is_ours || ours.area != sink->followed.area || ours.minimised != sink->followed.minimised) {
        /* If another thread has the lock, the next frame tries again. */
        if (!channel_try_lock(sink->channel, &sink->key)) {
            return is_ours && !minimised;
        }
        channel_write_followed(sink->channel, &ours);
        channel_unlock(sink->channel, sink->key);
    }
    return !minimised;
}

static void name_thread(sink_state *sink)
{
    if (sink->presenting_thread != os_thread_id()) {
        sink->presenting_thread = os_thread_id();
        channel_note_thread(sink->channel, sink->member, THREAD_PRESENTS);
    }
}

static bool is_barred(crashcam *cam)
{
    sink_state *sink = sink_of(cam);
    if (sink->passive && !sink->barred && os_hook_stop_is_raised()) {
        sink->barred = true;
        sink_log(cam, CRASHCAM_LOG_ERROR,
                 "the hooks have stopped recording: the game's crashcam_start failed, so its masks are unknown");
    }
    return sink->barred;
}

static bool is_wanted(crashcam *cam, uint64_t present, int64_t now_ns)
{
    const sink_state *sink = sink_of(cam);
    return pacer_frame_due(&sink->pacer, now_ns) && !channel_is_paused(sink->channel, present) &&
           !channel_is_off(sink->channel) && !is_barred(cam);
}

crashcam_result sink_present(crashcam *cam, const sink_picture *picture, sink_frame *frame)
{
    sink_state *sink = sink_of(cam);
    frame->due = false;
    notes_retry(&sink->notes, sink->channel);
    if (picture->width > CRASHCAM_MAX_PICTURE_SIDE || picture->height > CRASHCAM_MAX_PICTURE_SIDE) {
        sink_log(cam, CRASHCAM_LOG_ERROR, "a picture of %ux%u is too large: a side is at most %u", picture->width,
                 picture->height, CRASHCAM_MAX_PICTURE_SIDE);
        crashcam_heartbeat(cam);
        return CRASHCAM_ERROR_PICTURE_SIZE;
    }
    bool masks_are_valid =
        picture->mask_count == 0 || privacy_masks_are_valid(picture->masks, picture->mask_count);
    bool counted = sink->counted;
    sink->counted = false;
    int64_t now_ns = os_now_ns();
    if (is_followed(sink, picture, now_ns)) {
        uint64_t present =
            counted ? channel_presents(sink->channel) : channel_count_present(sink->channel, now_ns);
        frame->due = is_wanted(cam, present, now_ns);
        if (frame->due) {
            name_thread(sink);
            pacer_step(&sink->pacer, now_ns);
            frame->time_ns = now_ns;
            frame->box = canvas_fit(sink->canvas, picture->width, picture->height);
            privacy_cover(cam, picture, masks_are_valid, present, frame);
        }
    }
    return masks_are_valid ? CRASHCAM_OK : CRASHCAM_ERROR_MASKS;
}

bool crashcam_wants_frame(crashcam *cam)
{
    if (!sink_active(cam)) {
        return false;
    }
    sink_state *sink = sink_of(cam);
    sink->counted = false;
    notes_retry(&sink->notes, sink->channel);
    refresh_followed(sink);
    int64_t now_ns = os_now_ns();
    uint64_t present = channel_presents(sink->channel) + 1;
    bool is_ours = sink->followed.member == sink->member;
    /* Without the picture's size it cannot be told whether another caller would take the picture over. */
    if (is_ours ? is_wanted(cam, present, now_ns) : !channel_is_paused(sink->channel, present)) {
        return true;
    }
    /* With no window to follow, a pause would otherwise never see the presents that end it. */
    sink->counted = is_ours || !channel_member_is_joined(sink->channel, sink->followed.member);
    if (sink->counted) {
        channel_count_present(sink->channel, now_ns);
    }
    return false;
}

bool sink_enter_blind_swap(crashcam *cam, uint64_t window)
{
    sink_state *sink = sink_of(cam);
    /* A hook that has yielded cannot tell which window the game's own capture follows, so there any counts. */
    bool counts = sink_active(cam) && (sink->own_window == 0 || sink->own_window == window);
    if (counts) {
        channel_note_blind_swap(sink->channel, sink->member, sink->pid);
    }
    return counts;
}

void sink_leave_blind_swap(crashcam *cam)
{
    channel_note_blind_swap(sink_of(cam)->channel, sink_of(cam)->member, 0);
}

void crashcam_heartbeat(crashcam *cam)
{
    if (sink_active(cam)) {
        notes_retry(&sink_of(cam)->notes, sink_of(cam)->channel);
        channel_count_heartbeat(sink_of(cam)->channel);
    }
}
