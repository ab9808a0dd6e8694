/* The main window's input events, and the actions that they stand for, on the report's timeline. */
#include "crashcam_input.h"
#include "parts.h"
#include "view.h"

enum { KEY_SPECIAL = 1 << 22, KEY_F1 = KEY_SPECIAL | 0x1c, KEY_F24 = KEY_F1 + 23 };
enum { MOUSE_WHEEL_UP = 4, MOUSE_WHEEL_DOWN, MOUSE_WHEEL_LEFT, MOUSE_WHEEL_RIGHT };

/* What the library takes for typing. */
#define ANY_CHARACTER 0xfffd

/* By Godot's Key, less KEY_SPECIAL. */
static const uint32_t special_keys[] = {
    [0x01] = CRASHCAM_KEY_ESCAPE,       [0x02] = CRASHCAM_KEY_TAB,       [0x03] = CRASHCAM_KEY_TAB,
    [0x04] = CRASHCAM_KEY_BACKSPACE,    [0x05] = CRASHCAM_KEY_ENTER,     [0x06] = CRASHCAM_KEY_ENTER,
    [0x07] = CRASHCAM_KEY_INSERT,       [0x08] = CRASHCAM_KEY_DELETE,    [0x09] = CRASHCAM_KEY_PAUSE,
    [0x0a] = CRASHCAM_KEY_PRINT_SCREEN, [0x0d] = CRASHCAM_KEY_HOME,      [0x0e] = CRASHCAM_KEY_END,
    [0x0f] = CRASHCAM_KEY_LEFT,         [0x10] = CRASHCAM_KEY_UP,        [0x11] = CRASHCAM_KEY_RIGHT,
    [0x12] = CRASHCAM_KEY_DOWN,         [0x13] = CRASHCAM_KEY_PAGE_UP,   [0x14] = CRASHCAM_KEY_PAGE_DOWN,
    [0x15] = CRASHCAM_KEY_SHIFT,        [0x16] = CRASHCAM_KEY_CTRL,      [0x17] = CRASHCAM_KEY_SUPER,
    [0x18] = CRASHCAM_KEY_ALT,          [0x19] = CRASHCAM_KEY_CAPS_LOCK, [0x1a] = CRASHCAM_KEY_NUM_LOCK,
    [0x1b] = CRASHCAM_KEY_SCROLL_LOCK,  [0x42] = CRASHCAM_KEY_MENU};

/* By Godot's MouseButton. */
static const uint32_t mouse_buttons[] = {[1] = CRASHCAM_BUTTON_LEFT,
                                         [2] = CRASHCAM_BUTTON_RIGHT,
                                         [3] = CRASHCAM_BUTTON_MIDDLE,
                                         [8] = CRASHCAM_BUTTON_BACK,
                                         [9] = CRASHCAM_BUTTON_FORWARD};

static const variant *window;

static void submit(crashcam_input input)
{
    input.struct_size = sizeof input;
    crashcam_submit_input(recording, &input);
}

static uint32_t state_of(const variant *event)
{
    return as_bool(CALL(event, "is_echo")) ? CRASHCAM_REPEATED : as_bool(CALL(event, "is_pressed"));
}

/* The built-in ui_ actions are left out: several match each key, and the key's name says more. */
static bool submit_actions(const variant *event, uint32_t key_code, uint32_t modifiers)
{
    bool any = false;
    variant actions = ASK("InputMap", "get_actions");
    for (int64_t i = 0, count = as_int(CALL(&actions, "size")); i < count; i++) {
        char name[CRASHCAM_MAX_ACTION_NAME + 1];
        variant action = CALL(&actions, "get", of_int(i));
        if (!text_starts_with(as_text(copy_of(&action), name, sizeof name), "ui_") &&
            as_bool(CALL(event, "is_action", copy_of(&action)))) {
            submit((crashcam_input){.kind = CRASHCAM_INPUT_ACTION,
                                    .name = name,
                                    .state = state_of(event),
                                    .code = key_code,
                                    .modifiers = modifiers});
            any = true;
        }
        release(action);
    }
    release(actions);
    return any;
}

/* Every viewport has a focus of its own, and the engine keeps them all in this group. */
static bool is_text_focused(void)
{
    bool found = false;
    variant tree = CALL(window, "get_tree");
    variant viewports = CALL(&tree, "get_nodes_in_group", of_text("_viewports"));
    for (int64_t i = 0, count = as_int(CALL(&viewports, "size")); i < count && !found; i++) {
        variant viewport = CALL(&viewports, "get", of_int(i));
        variant focus = CALL(&viewport, "gui_get_focus_owner");
        found = is_a(&focus, "LineEdit") || is_a(&focus, "TextEdit");
        release(focus);
        release(viewport);
    }
    release(viewports);
    release(tree);
    return found;
}

static uint32_t key_code_of(int64_t key)
{
    if (key >= KEY_F1 && key <= KEY_F24) {
        return CRASHCAM_KEY_F1 + (uint32_t)(key - KEY_F1);
    }
    uint64_t special = (uint64_t)(key - KEY_SPECIAL);
    if (special < COUNT_OF(special_keys) && special_keys[special]) {
        return special_keys[special];
    }
    return key > 0 && key <= 0x10ffff ? (uint32_t)key : ANY_CHARACTER;
}

static void on_key(const variant *event)
{
    uint32_t state = state_of(event);
    uint32_t code = key_code_of(as_int(CALL(event, "get_keycode")));
    uint32_t modifiers = (as_bool(CALL(event, "is_shift_pressed")) ? CRASHCAM_WITH_SHIFT : 0) |
                         (as_bool(CALL(event, "is_ctrl_pressed")) ? CRASHCAM_WITH_CTRL : 0) |
                         (as_bool(CALL(event, "is_alt_pressed")) ? CRASHCAM_WITH_ALT : 0) |
                         (as_bool(CALL(event, "is_meta_pressed")) ? CRASHCAM_WITH_SUPER : 0);
    bool makes_character = code < CRASHCAM_KEY_OTHER;
    if (makes_character && state != CRASHCAM_RELEASED && is_text_focused()) {
        submit((crashcam_input){.kind = CRASHCAM_INPUT_TYPING});
    } else if (!submit_actions(event, code, modifiers) || !makes_character) {
        /* A character that is not listed would count as typing, and hide its own action. */
        submit((crashcam_input){.kind = CRASHCAM_INPUT_KEY, .code = code, .state = state, .modifiers = modifiers});
    }
}

static crashcam_input at_pointer(const variant *event, uint32_t kind)
{
    vector2 position = {-1, -1};
    as_type(CALL(event, "get_position"), TYPE_VECTOR2, &position);
    view v = view_of(window);
    position = view_place(&v, position);
    return (crashcam_input){.kind = kind, .x = position.x, .y = position.y};
}

static void on_mouse_motion(const variant *event)
{
    submit(at_pointer(event, CRASHCAM_INPUT_POINTER));
}

static void on_mouse_button(const variant *event)
{
    uint64_t button = (uint64_t)as_int(CALL(event, "get_button_index"));
    if (button < COUNT_OF(mouse_buttons) && mouse_buttons[button]) {
        crashcam_input input = at_pointer(event, CRASHCAM_INPUT_BUTTON);
        input.code = mouse_buttons[button];
        input.state = state_of(event);
        submit(input);
    } else if (state_of(event) == CRASHCAM_PRESSED) {
        submit((crashcam_input){.kind = CRASHCAM_INPUT_WHEEL,
                                .x = (float)((button == MOUSE_WHEEL_RIGHT) - (button == MOUSE_WHEEL_LEFT)),
                                .y = (float)((button == MOUSE_WHEEL_UP) - (button == MOUSE_WHEEL_DOWN))});
    }
}

static void on_pad_button(const variant *event)
{
    submit((crashcam_input){.kind = CRASHCAM_INPUT_PAD_BUTTON,
                            .pad = (uint32_t)as_int(CALL(event, "get_device")),
                            .code = (uint32_t)as_int(CALL(event, "get_button_index")),
                            .state = state_of(event)});
    submit_actions(event, 0, 0);
}

static void on_pad_motion(const variant *event)
{
    submit((crashcam_input){.kind = CRASHCAM_INPUT_PAD_AXIS,
                            .pad = (uint32_t)as_int(CALL(event, "get_device")),
                            .code = (uint32_t)as_int(CALL(event, "get_axis")),
                            .x = (float)as_float(CALL(event, "get_axis_value"))});
}

static void on_action(const variant *event)
{
    submit_actions(event, 0, 0);
}

static const struct {
    const char *class_name;
    void (*handle)(const variant *event);
} handlers[] = {{"InputEventMouseMotion", on_mouse_motion},
                {"InputEventJoypadMotion", on_pad_motion},
                {"InputEventKey", on_key},
                {"InputEventMouseButton", on_mouse_button},
                {"InputEventJoypadButton", on_pad_button},
                {"InputEventAction", on_action}};

static void on_event(const variant *argument)
{
    for (size_t i = 0; i < COUNT_OF(handlers); i++) {
        if (is_a(argument, handlers[i].class_name)) {
            handlers[i].handle(argument);
            return;
        }
    }
}

static void on_focus_lost(const variant *argument)
{
    (void)argument;
    submit((crashcam_input){.kind = CRASHCAM_INPUT_FOCUS_LOST});
}

void input_start(const variant *root, const char *keys)
{
    window = root;
    crashcam_result result = crashcam_set_input_keys(recording, keys);
    if (result != CRASHCAM_OK) {
        engine_error("input is not recorded, because of crashcam/recording/input_keys: %s",
                     crashcam_result_string(result));
        return;
    }
    DO(root, "connect", of_text("window_input"), of_function(on_event));
    DO(root, "connect", of_text("focus_exited"), of_function(on_focus_lost));
}
