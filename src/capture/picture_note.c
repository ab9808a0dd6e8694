/* Puts each captured picture's place and masks in the channel. */
#include "capture/picture_note.h"

#include "channel/input.h"
#include "sink/state.h"

void picture_note(crashcam *cam, const sink_picture *picture, const sink_frame *frame, bool masks_are_valid)
{
    const sink_state *sink = sink_of(cam);
    float width = (float)sink->canvas.width;
    float height = (float)sink->canvas.height;
    channel_picture note;
    note.width = picture->width;
    note.height = picture->height;
    note.place = (crashcam_rect){(float)frame->box.x / width, (float)frame->box.y / height,
                                 (float)frame->box.width / width, (float)frame->box.height / height};
    note.member = sink->member;
    note.mask_count = masks_are_valid ? picture->mask_count : 1;
    for (uint32_t i = 0; i < note.mask_count; i++) {
        note.masks[i] = masks_are_valid ? picture->masks[i] : (crashcam_rect){0, 0, 1, 1};
    }
    channel_write_picture(sink->channel, &note);
}
