/* The way of a captured frame into the channel. */
#include "channel/frames.h"
#include "sink/state.h"

void sink_drop(crashcam *cam)
{
    frames_count_drop(sink_of(cam)->channel);
}

void sink_count_in_flight(crashcam *cam, int change)
{
    sink_state *sink = sink_of(cam);
    bool has_any = atomic_fetch_add(&sink->in_flight, change) + change > 0;
    frames_note_in_flight(sink->channel, sink->member, has_any ? sink->pid : 0);
}

static bool claim_slot(crashcam *cam, const sink_frame *frame, sink_slot *slot)
{
    frame_claim claim;
    if (!frames_claim(sink_of(cam)->channel, sink_of(cam)->member, &claim)) {
        return false;
    }
    *slot = (sink_slot){
        .index = claim.slot,
        .claim = claim.state,
        .offset = claim.slot * frames_shape_of(sink_of(cam)->channel).slot_bytes,
        .view = canvas_view(sink_of(cam)->canvas, frames_memory(sink_of(cam)->channel, claim.slot), frame->box)};
    return true;
}

bool sink_claim(crashcam *cam, const sink_frame *frame, sink_slot *slot)
{
    if (frame->mask_count > 0) {
        return false;
    }
    bool claimed = sink_of(cam)->claims++ < SINK_MAX_CLAIMS && claim_slot(cam, frame, slot);
    if (!claimed) {
        sink_of(cam)->claims--;
    }
    return claimed;
}

static void publish_slot(crashcam *cam, const sink_frame *frame, const sink_slot *slot)
{
    canvas_black_out_around(sink_of(cam)->canvas, frames_memory(sink_of(cam)->channel, slot->index), frame->box);
    frames_publish(sink_of(cam)->channel, (frame_claim){slot->index, slot->claim}, frame->time_ns);
}

void sink_publish(crashcam *cam, const sink_frame *frame, const sink_slot *slot)
{
    publish_slot(cam, frame, slot);
    sink_of(cam)->claims--;
}

void sink_abandon(crashcam *cam, const sink_slot *slot)
{
    frames_release(sink_of(cam)->channel, (frame_claim){slot->index, slot->claim});
    sink_of(cam)->claims--;
    sink_drop(cam);
}

void sink_deliver(crashcam *cam, const sink_frame *frame, nv12_view picture)
{
    sink_slot slot;
    if (!claim_slot(cam, frame, &slot)) {
        sink_drop(cam);
        return;
    }
    canvas_copy_masked(sink_of(cam)->canvas, frames_memory(sink_of(cam)->channel, slot.index), frame->box, picture,
                       frame->masks, frame->mask_count);
    publish_slot(cam, frame, &slot);
}

sink_memory sink_slots(const crashcam *cam)
{
    const channel *c = sink_of(cam)->channel;
    frames_shape shape = frames_shape_of(c);
    return (sink_memory){.data = frames_memory(c, 0),
                         .size = shape.slot_count * shape.slot_bytes,
                         .handle = os_shared_handle(channel_memory(c)),
                         .handle_offset = shape.offset};
}

void sink_touch_slots(const crashcam *cam)
{
    enum { SMALLEST_PAGE = 4096, USUAL_SLOTS = SINK_MAX_CLAIMS + 1 };
    const channel *c = sink_of(cam)->channel;
    frames_shape shape = frames_shape_of(c);
    size_t size = (shape.slot_count < USUAL_SLOTS ? shape.slot_count : USUAL_SLOTS) * shape.slot_bytes;
    /* A read, since another member may be writing a frame there. It maps shared memory for writing too. */
    const volatile uint8_t *memory = frames_memory(c, 0);
    for (size_t at = 0; at < size; at += SMALLEST_PAGE) {
        (void)memory[at];
    }
}
