/* What crashcam_submit_input lets into the channel, and the spelling of keys. */
#include "client/client.h"
#include "client/fixture.h"
#include "client/input.h"

#include <math.h>

static channel *c;
static crashcam *cam;

static void begin(void)
{
    c = small_channel(false);
    CHECK(client_attach(c, false, "game", &cam) == CRASHCAM_OK);
    channel_open_input(c);
}

static crashcam_result submit(crashcam_input input)
{
    input.struct_size = sizeof input;
    return crashcam_submit_input(cam, &input);
}

/* What crossed; its kind is 0 if nothing did. */
static input_event pass(crashcam_input input)
{
    input_event event;
    bool lost;
    CHECK(submit(input) == CRASHCAM_OK);
    channel_fence_input(c);
    input_queue which = input_is_motion(input.kind) ? INPUT_MOTION : INPUT_PRESSES;
    return channel_next_input(c, which, 1, true, &event, &lost) ? event : (input_event){0};
}

static input_event press(uint32_t code)
{
    return pass((crashcam_input){.kind = CRASHCAM_INPUT_KEY, .code = code, .state = CRASHCAM_PRESSED});
}

static bool is_shown(float x, float y)
{
    input_event moved = pass((crashcam_input){.kind = CRASHCAM_INPUT_POINTER, .x = x, .y = y});
    input_event clicked = pass((crashcam_input){.kind = CRASHCAM_INPUT_BUTTON, .code = 1, .x = x, .y = y});
    CHECK(clicked.kind && moved.x == clicked.x && moved.y == clicked.y);
    return moved.x != INPUT_NOWHERE || moved.y != INPUT_NOWHERE;
}

/* Half as high as it is wide, on a square canvas. */
static void present(const crashcam_rect *mask)
{
    static uint32_t pixels[64 * 32];
    while (!crashcam_wants_frame(cam)) {
        os_sleep_ms(5);
    }
    crashcam_submit_pixels(cam, &(crashcam_pixels){.struct_size = sizeof(crashcam_pixels),
                                                   .data = pixels,
                                                   .width = 64,
                                                   .height = 32,
                                                   .masks = mask,
                                                   .mask_count = mask != NULL});
}

static void unlisted_character_never_leaves_the_game(void)
{
    static const uint32_t unlisted[] = {'x', 'E', '1', 0, 0xe9, 0x446, CRASHCAM_KEY_F24 + 1, UINT32_MAX};
    begin();
    for (size_t i = 0; i < COUNT_OF(unlisted); i++) {
        input_event event = press(unlisted[i]);
        CHECK(memcmp(&event, &(input_event){.time_ns = event.time_ns, .kind = CRASHCAM_INPUT_TYPING},
                     offsetof(input_event, x)) == 0);
        CHECK(!pass((crashcam_input){.kind = CRASHCAM_INPUT_KEY, .code = unlisted[i]}).kind);
    }
    CHECK(press('w').code == 'W' && press(CRASHCAM_KEY_ESCAPE).code == CRASHCAM_KEY_ESCAPE);
    CHECK(crashcam_set_input_keys(cam, "e1") == CRASHCAM_OK);
    CHECK(press('E').code == 'E' && press('1').code == '1' && press('w').code == 0);
    CHECK(crashcam_set_input_keys(cam, "w\xc3\xa9") == CRASHCAM_ERROR_ARGUMENT && press('w').code == 0);
    CHECK(crashcam_set_input_keys(cam, "") == CRASHCAM_OK && press('w').code == 0);
    CHECK(key_list_read("q", &c->settings.input_keys) && crashcam_set_input_keys(cam, "w") == CRASHCAM_OK);
    CHECK(press('q').code == 'Q' && press('w').code == 0);
    crashcam_stop(cam);
}

static void no_position_in_any_kind_of_mask_leaves_the_game(void)
{
    const crashcam_rect corner = {0, 0, 0.25f, 0.25f};
    begin();
    CHECK(!is_shown(0.5f, 0.5f));
    present(NULL);
    input_event placed = pass((crashcam_input){.kind = CRASHCAM_INPUT_POINTER, .x = 0.25f, .y = 1});
    CHECK(placed.x == 0.25f && placed.y == 0.75f);
    CHECK(is_shown(0.1f, 0.1f) && !is_shown(1.1f, 0.5f));

    present(&corner);
    CHECK(!is_shown(0.1f, 0.1f) && is_shown(0.5f, 0.5f));
    present(&(crashcam_rect){.width = -1});
    CHECK(!is_shown(0.5f, 0.5f));
    present(NULL);

    crashcam_set_masks(cam, &corner, 1);
    CHECK(!is_shown(0.1f, 0.1f) && is_shown(0.5f, 0.5f));
    crashcam_set_masks(cam, NULL, 0);
    CHECK(!is_shown(0.1f, 0.1f));
    for (int i = 0; i < 4; i++) {
        present(NULL);
    }
    CHECK(is_shown(0.1f, 0.1f));

    c->settings.masks[c->settings.mask_count++] = corner;
    CHECK(!is_shown(0.1f, 0.1f) && is_shown(0.5f, 0.5f));
    c->shared->masks[0]++;
    c->shared->masks[0]++;
    CHECK(!is_shown(0.5f, 0.5f));
    crashcam_stop(cam);
}

static void pause_lets_out_only_that_there_was_typing(void)
{
    begin();
    crashcam_set_paused(cam, true);
    CHECK(!press('w').kind && !press(CRASHCAM_KEY_UP).kind);
    CHECK(!pass((crashcam_input){.kind = CRASHCAM_INPUT_POINTER}).kind);
    CHECK(press('x').kind == INPUT_UNSEEN_TYPING);
    crashcam_stop(cam);
}

static void bad_event_is_refused(void)
{
    static const crashcam_input bad[] = {{0},
                                         {.kind = INPUT_UNSEEN_TYPING},
                                         {.kind = CRASHCAM_INPUT_KEY, .state = 3},
                                         {.kind = CRASHCAM_INPUT_BUTTON},
                                         {.kind = CRASHCAM_INPUT_POINTER, .x = NAN},
                                         {.kind = CRASHCAM_INPUT_PAD_AXIS, .code = INPUT_AXES},
                                         {.kind = CRASHCAM_INPUT_PAD_BUTTON, .pad = CRASHCAM_MAX_PADS},
                                         {.kind = CRASHCAM_INPUT_ACTION}};
    begin();
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        CHECK_THAT(submit(bad[i]) == CRASHCAM_ERROR_ARGUMENT, "event %u", (unsigned)i);
    }
    CHECK(crashcam_submit_input(cam, &(crashcam_input){0}) == CRASHCAM_ERROR_STRUCT_SIZE);
    CHECK(crashcam_submit_input(NULL, NULL) == CRASHCAM_OFF);
    crashcam_stop(cam);
}

static void fast_mouse_overwrites_no_key_and_a_lost_key_is_noticed(void)
{
    input_event event;
    bool lost;
    begin();
    for (int flood = 0; flood < 2; flood++) {
        submit((crashcam_input){.kind = CRASHCAM_INPUT_TYPING});
        for (int i = 0; i < 2 * CHANNEL_INPUTS; i++) {
            submit((crashcam_input){.kind = flood ? CRASHCAM_INPUT_PAD_BUTTON : CRASHCAM_INPUT_POINTER});
        }
        channel_fence_input(c);
        CHECK(channel_next_input(c, INPUT_PRESSES, 1, false, &event, &lost));
        CHECK(lost == flood && (event.kind == CRASHCAM_INPUT_TYPING) == !flood);
    }
    crashcam_stop(cam);
}

static void hotkey_is_spelt_in_any_case(void)
{
    static const char *const wrong[] = {"", "F0", "F25", "Ctrl", "Ctrl+", "F9+Ctrl", "A+B", "Other", "\xc3\xa9"};
    hotkey key;
    CHECK(hotkey_read("F9", &key) && key.code == CRASHCAM_KEY_F1 + 8 && key.modifiers == 0);
    CHECK(hotkey_read("ctrl+SHIFT+s", &key) && key.code == 'S' &&
          key.modifiers == (CRASHCAM_WITH_CTRL | CRASHCAM_WITH_SHIFT));
    CHECK(hotkey_read("Alt++", &key) && key.code == '+' && key.modifiers == CRASHCAM_WITH_ALT);
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        CHECK_THAT(!hotkey_read(wrong[i], &key), "%s", wrong[i]);
    }
}

int main(void)
{
    RUN(unlisted_character_never_leaves_the_game);
    RUN(no_position_in_any_kind_of_mask_leaves_the_game);
    RUN(pause_lets_out_only_that_there_was_typing);
    RUN(bad_event_is_refused);
    RUN(fast_mouse_overwrites_no_key_and_a_lost_key_is_noticed);
    RUN(hotkey_is_spelt_in_any_case);
    return 0;
}
