/* The masks and the pause. Whatever is in doubt is hidden. */
#include "sink/privacy.h"

#include <math.h>
#include <string.h>

/* The game's thread runs ahead of its renderer, so what it uncovers can be on screen this many presents more. */
enum { RENDER_LAG_PRESENTS = 3 };

static const crashcam_rect everything = {0, 0, 1, 1};

bool privacy_masks_are_valid(const crashcam_rect *rects, size_t count)
{
    bool valid = count <= CRASHCAM_MAX_MASKS && (rects || count == 0);
    for (size_t i = 0; valid && i < count; i++) {
        valid = settings_mask_is_valid(rects[i]);
    }
    return valid;
}

static bool read_masks(const channel *c, channel_masks *masks)
{
    return channel_read_masks(c, masks) && privacy_masks_are_valid(masks->rects, masks->count) &&
           privacy_masks_are_valid(masks->lingering, masks->lingering_count);
}

static bool still_lingers(uint32_t last_present, uint64_t present)
{
    /* Modulo 2^32. A frame can read the masks some presents after they were set, but never many before. */
    return last_present - (uint32_t)present < 64;
}

static void cover(const sink_picture *picture, crashcam_rect mask, sink_frame *frame)
{
    canvas_box box = canvas_cover(frame->box, picture->width, picture->height, mask);
    if (box.width > 0) {
        frame->masks[frame->mask_count++] = box;
    }
}

void privacy_cover(crashcam *cam, const sink_picture *picture, bool masks_are_valid, uint64_t present,
                   sink_frame *frame)
{
    const settings *s = channel_settings(sink_of(cam)->channel);
    channel_masks *standing = &sink_of(cam)->masks;
    frame->mask_count = 0;
    if (!masks_are_valid) {
        sink_log(cam, CRASHCAM_LOG_ERROR, "%s", crashcam_result_string(CRASHCAM_ERROR_MASKS));
    }
    if (!masks_are_valid || !read_masks(sink_of(cam)->channel, standing)) {
        cover(picture, everything, frame);
        return;
    }
    for (uint32_t i = 0; i < picture->mask_count; i++) {
        cover(picture, picture->masks[i], frame);
    }
    for (uint32_t i = 0; i < s->mask_count; i++) {
        cover(picture, s->masks[i], frame);
    }
    for (uint32_t i = 0; i < standing->count; i++) {
        cover(picture, standing->rects[i], frame);
    }
    for (uint32_t i = 0; i < standing->lingering_count; i++) {
        if (still_lingers(standing->last_present[i], present)) {
            cover(picture, standing->lingering[i], frame);
        }
    }
}

/* Clipped near the picture, so that it stays finite, and a hair larger, so that rounding uncovers nothing. */
static crashcam_rect around_both(crashcam_rect a, crashcam_rect b)
{
    const float hair = 1e-6f;
    float left = fminf(fmaxf(fminf(a.x, b.x), -1), 2);
    float top = fminf(fmaxf(fminf(a.y, b.y), -1), 2);
    float right = fminf(fmaxf(fmaxf(a.x + a.width, b.x + b.width), left), 2);
    float bottom = fminf(fmaxf(fmaxf(a.y + a.height, b.y + b.height), top), 2);
    return (crashcam_rect){left, top, right - left + hair, bottom - top + hair};
}

/* When there is no room, the mask joins the lingering one that grows least by it. */
static void linger(channel_masks *masks, crashcam_rect mask, uint32_t last_present)
{
    uint32_t place = masks->lingering_count;
    if (place < CRASHCAM_MAX_MASKS) {
        masks->lingering_count++;
    } else {
        float least_growth = INFINITY;
        place = 0;
        for (uint32_t i = 0; i < CRASHCAM_MAX_MASKS; i++) {
            crashcam_rect both = around_both(masks->lingering[i], mask);
            float growth = both.width * both.height - masks->lingering[i].width * masks->lingering[i].height;
            place = growth < least_growth ? i : place;
            least_growth = fminf(growth, least_growth);
        }
        mask = around_both(masks->lingering[place], mask);
    }
    masks->lingering[place] = mask;
    masks->last_present[place] = last_present;
}

static void replace_masks(channel *c, const crashcam_rect *rects, uint32_t count)
{
    channel_masks masks;
    channel_key key = channel_lock(c);
    uint64_t presents = channel_presents(c);
    if (!read_masks(c, &masks)) {
        masks = (channel_masks){.count = 1, .rects = {everything}};
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < masks.lingering_count; i++) {
        /* The present in progress may not have read its masks yet. */
        if (still_lingers(masks.last_present[i], presents)) {
            masks.lingering[kept] = masks.lingering[i];
            masks.last_present[kept++] = masks.last_present[i];
        }
    }
    masks.lingering_count = kept;
    for (uint32_t i = 0; i < masks.count; i++) {
        const crashcam_rect *old = &masks.rects[i];
        if (i >= count || old->x != rects[i].x || old->y != rects[i].y || old->width != rects[i].width ||
            old->height != rects[i].height) {
            linger(&masks, *old, (uint32_t)presents + RENDER_LAG_PRESENTS);
        }
    }
    masks.count = count;
    for (uint32_t i = 0; i < count; i++) {
        masks.rects[i] = rects[i];
    }
    channel_write_masks(c, &masks);
    channel_unlock(c, key);
}

crashcam_result crashcam_set_masks(crashcam *cam, const crashcam_rect *rects, size_t count)
{
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    if (!privacy_masks_are_valid(rects, count)) {
        replace_masks(sink_of(cam)->channel, &everything, 1);
        sink_log(cam, CRASHCAM_LOG_ERROR, "%s", crashcam_result_string(CRASHCAM_ERROR_MASKS));
        return CRASHCAM_ERROR_MASKS;
    }
    replace_masks(sink_of(cam)->channel, rects, (uint32_t)count);
    return CRASHCAM_OK;
}

static void end_pause(channel *c)
{
    channel_resume(c, channel_presents(c) + RENDER_LAG_PRESENTS + 1);
}

crashcam_result crashcam_set_paused(crashcam *cam, bool paused)
{
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    if (paused) {
        channel_pause(sink_of(cam)->channel);
    } else {
        end_pause(sink_of(cam)->channel);
    }
    return CRASHCAM_OK;
}

void privacy_reset(channel *c)
{
    replace_masks(c, NULL, 0);
    end_pause(c);
}
