/* Masks, pause, discard and consent. They live in the channel, because under `crashcam run` the game may set them
 * while a hook does the capturing. Whatever is in doubt is hidden. */
#include "client/client.h"

#include "channel/log.h"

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
    return board_read(c->shared->masks, masks, sizeof *masks) &&
           privacy_masks_are_valid(masks->rects, masks->count) &&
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
    const settings *s = &cam->channel->origin.settings;
    channel_masks *standing = &cam->masks;
    frame->mask_count = 0;
    if (!masks_are_valid) {
        sink_log(cam, CRASHCAM_LOG_ERROR, "%s", crashcam_result_string(CRASHCAM_ERROR_MASKS));
    }
    if (!masks_are_valid || !read_masks(cam->channel, standing)) {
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
    channel_key held = channel_lock(c);
    uint64_t presents = atomic_load(&c->shared->presents);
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
    board_write(c->shared->masks, &masks, sizeof masks);
    channel_unlock(c, held);
}

crashcam_result crashcam_set_masks(crashcam *cam, const crashcam_rect *rects, size_t count)
{
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    if (!privacy_masks_are_valid(rects, count)) {
        replace_masks(cam->channel, &everything, 1);
        sink_log(cam, CRASHCAM_LOG_ERROR, "%s", crashcam_result_string(CRASHCAM_ERROR_MASKS));
        return CRASHCAM_ERROR_MASKS;
    }
    replace_masks(cam->channel, rects, (uint32_t)count);
    return CRASHCAM_OK;
}

static void end_pause(channel *c)
{
    uint64_t seen = atomic_load(&c->shared->paused);
    uint32_t first = (uint32_t)atomic_load(&c->shared->presents) + RENDER_LAG_PRESENTS + 1;
    first = first == CHANNEL_PAUSED || first == CHANNEL_NEVER_PAUSED ? 1 : first;
    if (unseal(seen, CHANNEL_PAUSED) == CHANNEL_PAUSED) {
        atomic_compare_exchange_strong(&c->shared->paused, &seen, seal(first));
    }
}

crashcam_result crashcam_set_paused(crashcam *cam, bool paused)
{
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    if (paused) {
        sealed_store(&cam->channel->shared->paused, CHANNEL_PAUSED);
    } else {
        end_pause(cam->channel);
    }
    return CRASHCAM_OK;
}

void privacy_reset(channel *c)
{
    replace_masks(c, NULL, 0);
    end_pause(c);
}

crashcam_result crashcam_discard(crashcam *cam)
{
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    channel_key held = channel_lock(cam->channel);
    int64_t now_ns = os_now_ns();
    board_write(cam->channel->shared->discarded_ns, &now_ns, sizeof now_ns);
    channel_unlock(cam->channel, held);
    channel_wake(cam->channel);
    return CRASHCAM_OK;
}

crashcam_result crashcam_set_upload_allowed(crashcam *cam, bool allowed)
{
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    sealed_store(&cam->channel->shared->upload_allowed, allowed);
    return CRASHCAM_OK;
}
