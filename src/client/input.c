/* Takes the player's input, and lets out of the game only what may yet be recorded. */
#include "client/input.h"

#include "channel/requests.h"
#include "channel/status.h"
#include "client/client.h"

#include <string.h>

enum { FIRST_INPUT_SIZE = offsetof(crashcam_input, name) + sizeof(const char *) };

static bool is_under(const crashcam_rect *masks, uint32_t count, float x, float y)
{
    bool hidden = count > CRASHCAM_MAX_MASKS;
    for (uint32_t i = 0; i < count && !hidden; i++) {
        const crashcam_rect *m = &masks[i];
        hidden = !settings_mask_is_valid(*m) ||
                 (x >= m->x && x <= m->x + m->width && y >= m->y && y <= m->y + m->height);
    }
    return hidden;
}

/* Until the followed window has given a picture, its masks are unknown. */
static bool may_show(const channel *c, float x, float y, channel_picture *picture)
{
    const settings *s = channel_settings(c);
    followed_window followed;
    channel_masks standing;
    if (x < 0 || x > 1 || y < 0 || y > 1 || !channel_read_picture(c, picture) ||
        !channel_read_followed(c, &followed) || followed.member != picture->member ||
        !channel_read_masks(c, &standing) || standing.lingering_count > CRASHCAM_MAX_MASKS) {
        return false;
    }
    bool hidden = is_under(s->masks, s->mask_count, x, y) || is_under(picture->masks, picture->mask_count, x, y) ||
                  is_under(standing.rects, standing.count, x, y);
    for (uint32_t i = 0; i < standing.lingering_count && !hidden; i++) {
        hidden = (int32_t)(standing.last_present[i] - (uint32_t)channel_presents(c)) >= 0 &&
                 is_under(&standing.lingering[i], 1, x, y);
    }
    return !hidden;
}

static void place_on_canvas(const channel *c, input_event *event)
{
    channel_picture picture;
    bool shown = may_show(c, event->x, event->y, &picture);
    event->x = shown ? picture.place.x + event->x * picture.place.width : INPUT_NOWHERE;
    event->y = shown ? picture.place.y + event->y * picture.place.height : INPUT_NOWHERE;
}

void client_obey_hotkey(channel *c, const crashcam_input *input)
{
    const hotkey *key = &channel_settings(c)->hotkey;
    /* A player who is running holds Shift, so more modifiers than were asked for do no harm. */
    if (key->code && input->kind == CRASHCAM_INPUT_KEY && input->state == CRASHCAM_PRESSED &&
        key_fold(input->code) == key->code && (input->modifiers & key->modifiers) == key->modifiers &&
        channel_claim_hotkey(c, os_now_ns())) {
        channel_save(c, 0, NULL, 0);
    }
}

static bool is_unlisted(const key_list *listed, const input_event *event)
{
    return event->kind == CRASHCAM_INPUT_KEY && key_class_of(event->code) == KEY_CHARACTER &&
           !key_list_has(listed, event->code);
}

bool client_pass_input(channel *c, const key_list *listed, const crashcam_input *input, bool unseen)
{
    input_event event = {.time_ns = os_now_ns(),
                         .kind = input->kind,
                         .code = input->kind == CRASHCAM_INPUT_KEY ? key_fold(input->code) : input->code,
                         .state = input->state,
                         .pad = input->pad,
                         .x = input->x,
                         .y = input->y};
    if (input->kind == CRASHCAM_INPUT_ACTION && input->name) {
        text_copy_utf8(event.name, sizeof event.name, input->name, strlen(input->name));
        event.code = input->code ? key_class_of(input->code) : KEY_PLAIN;
    }
    if (input->kind > CRASHCAM_INPUT_FOCUS_LOST || !input_event_is_valid(&event)) {
        return false;
    }
    unseen = unseen || channel_is_paused(c, channel_presents(c) + 1);
    bool typed = event.kind == CRASHCAM_INPUT_TYPING || is_unlisted(listed, &event);
    bool released = event.kind == CRASHCAM_INPUT_KEY && event.state == CRASHCAM_RELEASED;
    if ((typed ? released : unseen) || channel_is_off(c)) {
        return true;
    }
    if (typed) {
        event =
            (input_event){.time_ns = event.time_ns, .kind = unseen ? INPUT_UNSEEN_TYPING : CRASHCAM_INPUT_TYPING};
    } else if (event.kind == CRASHCAM_INPUT_POINTER || event.kind == CRASHCAM_INPUT_BUTTON) {
        place_on_canvas(c, &event);
    }
    channel_push_input(c, &event);
    return true;
}

crashcam_result crashcam_submit_input(crashcam *cam, const crashcam_input *given)
{
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    crashcam_input input;
    crashcam_result result = sink_read_struct(&input, sizeof input, FIRST_INPUT_SIZE, given);
    channel *c = cam->sink.channel;
    if (result != CRASHCAM_OK || !channel_takes_input(c)) {
        return result != CRASHCAM_OK ? result : CRASHCAM_OFF;
    }
    key_list listed = channel_settings(c)->input_keys;
    for (size_t i = 0; i < KEY_LIST_WORDS && !key_list_is_given(&channel_settings(c)->input_keys); i++) {
        listed.words[i] = cam->input_keys[i];
    }
    if (!client_pass_input(c, &listed, &input, false)) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    if (input.kind != CRASHCAM_INPUT_PAD_BUTTON && input.kind != CRASHCAM_INPUT_PAD_AXIS) {
        channel_note_input_source(c, INPUT_OF_GAME, cam->sink.pid);
    }
    if (channel_input_source(c, INPUT_OF_HOOK) != cam->sink.pid) {
        client_obey_hotkey(c, &input);
    }
    return CRASHCAM_OK;
}

crashcam_result crashcam_set_input_keys(crashcam *cam, const char *keys)
{
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    key_list listed;
    if (!keys || !key_list_read(keys, &listed)) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    for (size_t i = 0; i < KEY_LIST_WORDS; i++) {
        cam->input_keys[i] = listed.words[i];
    }
    return CRASHCAM_OK;
}
