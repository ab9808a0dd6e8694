/* What happens on every presented frame, and the way of a captured one into the channel. */
#include "client/client.h"

#include "channel/frames.h"
#include "channel/log.h"
#include "sink/follow.h"

#include <string.h>

crashcam_result sink_read_struct(void *ours, size_t our_size, size_t first_size, const void *theirs)
{
    if (!theirs) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    size_t size = *(const uint32_t *)theirs;
    if (size < first_size || size > SINK_LARGEST_STRUCT) {
        return CRASHCAM_ERROR_STRUCT_SIZE;
    }
    for (size_t i = our_size; i < size; i++) {
        if (((const uint8_t *)theirs)[i] != 0) {
            return CRASHCAM_ERROR_UNKNOWN_FIELD;
        }
    }
    if (size < our_size) {
        memset(ours, 0, our_size);
    }
    memcpy(ours, theirs, size < our_size ? size : our_size);
    return CRASHCAM_OK;
}

bool sink_active(const crashcam *cam)
{
    return cam && !cam->stopped && cam->fork_count == os_fork_count();
}

canvas sink_canvas(const crashcam *cam)
{
    return cam->canvas;
}

void sink_set_gpu(crashcam *cam, uint32_t vendor_id, const char *name)
{
    channel_gpu gpu = {.vendor_id = vendor_id};
    text_copy_utf8(gpu.name, sizeof gpu.name, name, name ? strlen(name) : 0);
    channel_key held = channel_lock(cam->channel);
    board_write(cam->channel->shared->gpu, &gpu, sizeof gpu);
    channel_unlock(cam->channel, held);
}

void sink_log(crashcam *cam, uint32_t level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    channel_vlog(cam->channel, level, format, arguments);
    va_end(arguments);
}

static uint64_t presents_so_far(const crashcam *cam)
{
    return atomic_load_explicit(&cam->channel->shared->presents, memory_order_relaxed);
}

/* Only the holder counts, so this needs no locked instruction. Returns the present's number, from 1. */
static uint64_t count_present(crashcam *cam, int64_t now_ns)
{
    channel_layout *shared = cam->channel->shared;
    uint64_t number = presents_so_far(cam) + 1;
    atomic_store_explicit(&shared->present_ns[number % CHANNEL_PRESENTS], (uint64_t)now_ns, memory_order_relaxed);
    atomic_store_explicit(&shared->presents, number, memory_order_release);
    return number;
}

static void refresh_holder(crashcam *cam)
{
    uint64_t edition = board_edition(cam->channel->shared->holder);
    if (edition != cam->holder_edition) {
        cam->holder_edition = edition;
        member_identity game;
        /* For good: after the game's crashcam_stop, its window still shows what only the game knows to mask. */
        cam->yielded =
            (channel_read_followed(cam->channel, &cam->holder) && cam->passive && !cam->holder.passive &&
             channel_read_member(cam->channel, cam->holder.member, &game) != MEMBER_FREE &&
             game.process.pid == cam->pid) ||
            cam->yielded;
    }
}

static bool wins_the_picture(crashcam *cam, const followed_window *challenger, int64_t now_ns)
{
    uint64_t presents = presents_so_far(cam);
    cam->unanswered = presents == cam->holders_presents ? cam->unanswered + 1 : 1;
    cam->holders_presents = presents;
    uint64_t last_ns = atomic_load(&cam->channel->shared->present_ns[presents % CHANNEL_PRESENTS]);
    return follow_challenger_wins(
        &(follow_contest){.holder = cam->holder,
                          .challenger = *challenger,
                          .holder_is_there = channel_member_is_joined(cam->channel, cam->holder.member),
                          .holder_idle_ns = (int64_t)((uint64_t)now_ns - last_ns),
                          .unanswered = cam->unanswered});
}

/* Whether this picture's window is the one that is recorded, or becomes it. */
static bool holds_the_picture(crashcam *cam, const sink_picture *picture, int64_t now_ns)
{
    refresh_holder(cam);
    bool minimised = picture->width <= 1 || picture->height <= 1;
    followed_window ours = {.window = picture->window,
                            .window_kind = picture->window_kind,
                            .member = cam->member,
                            .passive = cam->passive,
                            .area = minimised ? cam->holder.area : picture->width * picture->height,
                            .minimised = minimised};
    bool holds = cam->holder.member == ours.member && cam->holder.window == ours.window;
    if (!holds && (cam->yielded || !wins_the_picture(cam, &ours, now_ns))) {
        return false;
    }
    if (!holds || ours.area != cam->holder.area || ours.minimised != cam->holder.minimised) {
        /* If another thread has the lock, the next frame tries again. */
        if (!channel_try_lock(cam->channel, &cam->key)) {
            return holds && !minimised;
        }
        board_write(cam->channel->shared->holder, &ours, sizeof ours);
        channel_unlock(cam->channel, cam->key);
    }
    return !minimised;
}

static bool is_wanted(const crashcam *cam, uint64_t present, int64_t now_ns)
{
    return pacer_frame_due(&cam->pacer, now_ns) && !channel_is_paused(cam->channel, present) &&
           sealed_load(&cam->channel->shared->off, 0) == 0;
}

crashcam_result sink_present(crashcam *cam, const sink_picture *picture, sink_frame *frame)
{
    frame->due = false;
    if (picture->width > CRASHCAM_MAX_PICTURE_SIDE || picture->height > CRASHCAM_MAX_PICTURE_SIDE) {
        sink_log(cam, CRASHCAM_LOG_ERROR, "a picture of %ux%u is too large: a side is at most %u", picture->width,
                 picture->height, CRASHCAM_MAX_PICTURE_SIDE);
        crashcam_heartbeat(cam);
        return CRASHCAM_ERROR_PICTURE_SIZE;
    }
    bool masks_are_valid =
        picture->mask_count == 0 || privacy_masks_are_valid(picture->masks, picture->mask_count);
    bool counted = cam->counted;
    cam->counted = false;
    int64_t now_ns = os_now_ns();
    if (holds_the_picture(cam, picture, now_ns)) {
        uint64_t present = counted ? presents_so_far(cam) : count_present(cam, now_ns);
        frame->due = is_wanted(cam, present, now_ns);
        if (frame->due) {
            pacer_step(&cam->pacer, now_ns);
            frame->time_ns = now_ns;
            frame->box = canvas_fit(cam->canvas, picture->width, picture->height);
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
    cam->counted = false;
    refresh_holder(cam);
    int64_t now_ns = os_now_ns();
    uint64_t present = presents_so_far(cam) + 1;
    bool holds = cam->holder.member == cam->member;
    /* Without the picture's size it cannot be told whether another caller would take the picture over. */
    if (holds ? is_wanted(cam, present, now_ns) : !channel_is_paused(cam->channel, present)) {
        return true;
    }
    /* With no holder there, a pause would otherwise never see the presents that end it. */
    cam->counted = holds || !channel_member_is_joined(cam->channel, cam->holder.member);
    if (cam->counted) {
        count_present(cam, now_ns);
    }
    return false;
}

void crashcam_heartbeat(crashcam *cam)
{
    if (sink_active(cam)) {
        atomic_fetch_add_explicit(&cam->channel->shared->heartbeats, 1, memory_order_relaxed);
    }
}

crashcam_result crashcam_submit_pixels(crashcam *cam, const crashcam_pixels *pixels)
{
    return sink_active(cam) ? pixels_submit(cam->converter, cam, pixels) : CRASHCAM_OFF;
}

void sink_drop(crashcam *cam)
{
    atomic_fetch_add_explicit(&cam->channel->shared->dropped, 1, memory_order_relaxed);
}

static bool claim_slot(crashcam *cam, const sink_frame *frame, sink_slot *slot)
{
    frame_claim claim;
    if (!frames_claim(cam->channel, cam->member, &claim)) {
        return false;
    }
    *slot = (sink_slot){.index = claim.slot,
                        .claim = claim.state,
                        .offset = claim.slot * cam->channel->slot_bytes,
                        .view = canvas_view(cam->canvas, frames_memory(cam->channel, claim.slot), frame->box)};
    return true;
}

bool sink_claim(crashcam *cam, const sink_frame *frame, sink_slot *slot)
{
    return frame->mask_count == 0 && claim_slot(cam, frame, slot);
}

void sink_publish(crashcam *cam, const sink_frame *frame, const sink_slot *slot)
{
    canvas_black_out_around(cam->canvas, frames_memory(cam->channel, slot->index), frame->box);
    frames_publish(cam->channel, (frame_claim){slot->index, slot->claim}, frame->time_ns);
}

void sink_abandon(crashcam *cam, const sink_slot *slot)
{
    frames_release(cam->channel, (frame_claim){slot->index, slot->claim});
    sink_drop(cam);
}

void sink_deliver(crashcam *cam, const sink_frame *frame, nv12_view picture)
{
    sink_slot slot;
    if (!claim_slot(cam, frame, &slot)) {
        sink_drop(cam);
        return;
    }
    canvas_copy_masked(cam->canvas, frames_memory(cam->channel, slot.index), frame->box, picture, frame->masks,
                       frame->mask_count);
    sink_publish(cam, frame, &slot);
}

sink_memory sink_slots(const crashcam *cam)
{
    const channel *c = cam->channel;
    return (sink_memory){.data = frames_memory(c, 0),
                         .size = c->slot_count * c->slot_bytes,
                         .handle = os_shared_handle(c->memory),
                         .handle_offset = c->slots_offset};
}
