/* Stands behind PeekMessage and GetMessage. No Windows hook is set, so no other program's input is ever seen. */
#include "hooks/windows_input/messages.h"

#include "hooks/input.h"
#include "hooks/windows_input/keys.h"

#include <stdatomic.h>
#include <string.h>

/* Not imported, since this library is also put into programs that must not load it. */
static struct {
    HWND(WINAPI *GetAncestor)(HWND, UINT);
    SHORT(WINAPI *GetAsyncKeyState)(int);
    BOOL(WINAPI *GetClientRect)(HWND, RECT *);
    HWND(WINAPI *GetForegroundWindow)(void);
    SHORT(WINAPI *GetKeyState)(int);
    UINT(WINAPI *GetRawInputData)(HRAWINPUT, UINT, void *, UINT *, UINT);
    UINT(WINAPI *GetRegisteredRawInputDevices)(RAWINPUTDEVICE *, UINT *, UINT);
    DWORD(WINAPI *GetWindowThreadProcessId)(HWND, DWORD *);
    UINT(WINAPI *MapVirtualKeyW)(UINT, UINT);
    int(WINAPI *MapWindowPoints)(HWND, HWND, POINT *, UINT);
} user32;

static bool load(void *library, const char *name, void *place)
{
    function found = os_library_function(library, name);
    memcpy(place, (const void *)&found, sizeof found);
    return found != NULL;
}

static BOOL CALLBACK load_user32(INIT_ONCE *once, void *parameter, void **context)
{
    (void)once;
    (void)parameter;
    (void)context;
    void *library = os_library_open("user32.dll");
#define LOAD(name) load(library, #name, (void *)&user32.name)
    return library && LOAD(GetAncestor) && LOAD(GetAsyncKeyState) && LOAD(GetClientRect) &&
           LOAD(GetForegroundWindow) && LOAD(GetKeyState) && LOAD(GetRawInputData) &&
           LOAD(GetRegisteredRawInputDevices) && LOAD(GetWindowThreadProcessId) && LOAD(MapVirtualKeyW) &&
           LOAD(MapWindowPoints);
}

static bool is_ours(HWND window)
{
    DWORD pid = 0;
    return window && user32.GetWindowThreadProcessId(window, &pid) && pid == GetCurrentProcessId();
}

static HWND followed_window_of(const channel *c)
{
    followed_window followed;
    bool is_handle = channel_read_followed(c, &followed) && followed.window_kind == CRASHCAM_WINDOW_WIN32;
    return is_handle ? (HWND)(uintptr_t)followed.window : NULL; /* NOLINT(performance-no-int-to-ptr) */
}

static atomic_bool something_may_be_held;

static void offer(channel *c, crashcam_input input)
{
    bool is_press = input.state == CRASHCAM_PRESSED;
    something_may_be_held = something_may_be_held || is_press;
    hook_offer_input(c, &input,
                     (input_origin){.is_of_followed_window = is_ours(followed_window_of(c)),
                                    .has_focus = is_press && is_ours(user32.GetForegroundWindow())});
}

/* ---- Keys ---- */

static void take_key(channel *c, uint32_t key, uint32_t state, SHORT(WINAPI *state_of)(int))
{
    crashcam_input input = {.kind = CRASHCAM_INPUT_KEY,
                            .code = code_of_virtual_key(key, user32.MapVirtualKeyW(key, MAPVK_VK_TO_CHAR)),
                            .state = CRASHCAM_PRESSED,
                            .modifiers =
                                (state_of(VK_SHIFT) < 0 ? CRASHCAM_WITH_SHIFT : 0) |
                                (state_of(VK_CONTROL) < 0 ? CRASHCAM_WITH_CTRL : 0) |
                                (state_of(VK_MENU) < 0 ? CRASHCAM_WITH_ALT : 0) |
                                (state_of(VK_LWIN) < 0 || state_of(VK_RWIN) < 0 ? CRASHCAM_WITH_SUPER : 0)};
    /* Windows keeps this key's press to itself. */
    if (key == VK_SNAPSHOT && state == CRASHCAM_RELEASED) {
        offer(c, input);
    }
    input.state = state;
    offer(c, input);
}

/* ---- The mouse ---- */

/* `point` is in the message's window, or with `on_screen` on the screen. */
static void take_mouse(channel *c, const MSG *message, crashcam_input input, bool on_screen)
{
    POINT point =
        on_screen ? message->pt : (POINT){(short)LOWORD(message->lParam), (short)HIWORD(message->lParam)};
    HWND followed = followed_window_of(c);
    RECT area;
    input.x = input.y = INPUT_NOWHERE;
    if (followed && user32.GetClientRect(followed, &area) && area.right > 0 && area.bottom > 0 &&
        (on_screen || user32.GetAncestor(followed, GA_ROOT) == user32.GetAncestor(message->hwnd, GA_ROOT))) {
        user32.MapWindowPoints(on_screen ? NULL : message->hwnd, followed, &point, 1);
        input.x = ((float)point.x + 0.5f) / (float)area.right;
        input.y = ((float)point.y + 0.5f) / (float)area.bottom;
    }
    offer(c, input);
}

static void take_wheel(channel *c, bool sideways, short delta)
{
    float notches = (float)delta / WHEEL_DELTA;
    offer(c, (crashcam_input){
                 .kind = CRASHCAM_INPUT_WHEEL, .x = sideways ? notches : 0, .y = sideways ? 0 : notches});
}

static const struct {
    UINT down, double_click, up;
    WORD extra; /* which XBUTTON */
    USHORT raw_down, raw_up;
    uint32_t code;
} buttons[] = {
    {WM_LBUTTONDOWN, WM_LBUTTONDBLCLK, WM_LBUTTONUP, 0, RI_MOUSE_BUTTON_1_DOWN, RI_MOUSE_BUTTON_1_UP,
     CRASHCAM_BUTTON_LEFT},
    {WM_RBUTTONDOWN, WM_RBUTTONDBLCLK, WM_RBUTTONUP, 0, RI_MOUSE_BUTTON_2_DOWN, RI_MOUSE_BUTTON_2_UP,
     CRASHCAM_BUTTON_RIGHT},
    {WM_MBUTTONDOWN, WM_MBUTTONDBLCLK, WM_MBUTTONUP, 0, RI_MOUSE_BUTTON_3_DOWN, RI_MOUSE_BUTTON_3_UP,
     CRASHCAM_BUTTON_MIDDLE},
    {WM_XBUTTONDOWN, WM_XBUTTONDBLCLK, WM_XBUTTONUP, XBUTTON1, RI_MOUSE_BUTTON_4_DOWN, RI_MOUSE_BUTTON_4_UP,
     CRASHCAM_BUTTON_BACK},
    {WM_XBUTTONDOWN, WM_XBUTTONDBLCLK, WM_XBUTTONUP, XBUTTON2, RI_MOUSE_BUTTON_5_DOWN, RI_MOUSE_BUTTON_5_UP,
     CRASHCAM_BUTTON_FORWARD},
};

static crashcam_input button_input(size_t index, bool down)
{
    return (crashcam_input){.kind = CRASHCAM_INPUT_BUTTON,
                            .code = buttons[index].code,
                            .state = down ? CRASHCAM_PRESSED : CRASHCAM_RELEASED};
}

static void take_button(channel *c, const MSG *message)
{
    for (size_t i = 0; i < COUNT_OF(buttons); i++) {
        bool down = message->message == buttons[i].down || message->message == buttons[i].double_click;
        if ((down || message->message == buttons[i].up) && HIWORD(message->wParam) == buttons[i].extra) {
            take_mouse(c, message, button_input(i, down), false);
        }
    }
}

/* ---- Raw input, which counts only for a device whose ordinary messages the game has turned off ---- */

enum { USAGE_MOUSE = 2, USAGE_KEYBOARD = 6 };

/* A bit for each such usage. */
static uint32_t raw_only_usages(DWORD time_ms)
{
    enum { FRESH_MS = 100, GENERIC_DESKTOP = 1 };
    static _Atomic uint32_t usages, asked_ms;
    if (time_ms - asked_ms >= FRESH_MS) {
        RAWINPUTDEVICE devices[16];
        UINT capacity = COUNT_OF(devices);
        UINT count = user32.GetRegisteredRawInputDevices(devices, &capacity, sizeof *devices);
        uint32_t found = 0;
        for (UINT i = 0; count <= COUNT_OF(devices) && i < count; i++) {
            bool is_raw_only = devices[i].usUsagePage == GENERIC_DESKTOP && devices[i].usUsage < 32 &&
                               (devices[i].dwFlags & RIDEV_NOLEGACY) == RIDEV_NOLEGACY;
            found |= is_raw_only ? 1u << devices[i].usUsage : 0;
        }
        usages = found;
        asked_ms = time_ms;
    }
    return usages;
}

static void take_raw_key(channel *c, const RAWKEYBOARD *key)
{
    enum { PART_OF_A_SEQUENCE = 0xff };
    static _Atomic uint32_t last_down;
    bool down = !(key->Flags & RI_KEY_BREAK);
    if (key->VKey != PART_OF_A_SEQUENCE) {
        bool repeats = atomic_exchange(&last_down, down ? key->VKey : 0) == key->VKey;
        take_key(c, key->VKey,
                 !down     ? CRASHCAM_RELEASED
                 : repeats ? CRASHCAM_REPEATED
                           : CRASHCAM_PRESSED,
                 user32.GetAsyncKeyState);
    }
}

static void take_raw_mouse(channel *c, const MSG *message, const RAWMOUSE *mouse)
{
    enum { SIDEWAYS_WHEEL = 0x800 };
    USHORT flags = mouse->usButtonFlags;
    for (size_t i = 0; i < COUNT_OF(buttons); i++) {
        if (flags & (buttons[i].raw_down | buttons[i].raw_up)) {
            take_mouse(c, message, button_input(i, flags & buttons[i].raw_down), true);
        }
    }
    if (flags & (RI_MOUSE_WHEEL | SIDEWAYS_WHEEL)) {
        take_wheel(c, flags & SIDEWAYS_WHEEL, (short)mouse->usButtonData);
    }
}

static void take_raw(channel *c, const MSG *message)
{
    RAWINPUT raw;
    UINT size = sizeof raw;
    uint32_t usages = raw_only_usages(message->time);
    /* RIM_INPUTSINK is what the player gives another program. */
    if (!usages || GET_RAWINPUT_CODE_WPARAM(message->wParam) != RIM_INPUT ||
        user32.GetRawInputData((HRAWINPUT)message->lParam, /* NOLINT(performance-no-int-to-ptr) */
                               RID_INPUT, &raw, &size, sizeof raw.header) > sizeof raw) {
        return;
    }
    if (raw.header.dwType == RIM_TYPEKEYBOARD && usages >> USAGE_KEYBOARD & 1) {
        take_raw_key(c, &raw.data.keyboard);
    } else if (raw.header.dwType == RIM_TYPEMOUSE && usages >> USAGE_MOUSE & 1) {
        take_raw_mouse(c, message, &raw.data.mouse);
    }
}

/* ---- The queue ---- */

static void take_message(channel *c, const MSG *message)
{
    switch (message->message) {
    case WM_KEYDOWN:
    case WM_SYSKEYDOWN:
        take_key(c, (uint32_t)message->wParam,
                 HIWORD(message->lParam) & KF_REPEAT ? CRASHCAM_REPEATED : CRASHCAM_PRESSED, user32.GetKeyState);
        break;
    case WM_KEYUP:
    case WM_SYSKEYUP:
        take_key(c, (uint32_t)message->wParam, CRASHCAM_RELEASED, user32.GetKeyState);
        break;
    case WM_MOUSEMOVE:
        take_mouse(c, message, (crashcam_input){.kind = CRASHCAM_INPUT_POINTER}, false);
        break;
    case WM_MOUSELEAVE:
    case WM_NCMOUSEMOVE:
        offer(c, (crashcam_input){.kind = CRASHCAM_INPUT_POINTER, .x = INPUT_NOWHERE, .y = INPUT_NOWHERE});
        break;
    case WM_MOUSEWHEEL:
    case WM_MOUSEHWHEEL:
        take_wheel(c, message->message == WM_MOUSEHWHEEL, GET_WHEEL_DELTA_WPARAM(message->wParam));
        break;
    case WM_INPUT:
        take_raw(c, message);
        break;
    default:
        take_button(c, message);
    }
}

/* WM_KILLFOCUS does not pass through the queue. */
static void look_for_lost_focus(channel *c)
{
    const int64_t every_ns = 100 * NS_PER_MS;
    static _Atomic int64_t looked_ns;
    if (something_may_be_held && os_now_ns() - looked_ns >= every_ns) {
        looked_ns = os_now_ns();
        if (!is_ours(user32.GetForegroundWindow()) && atomic_exchange(&something_may_be_held, false)) {
            offer(c, (crashcam_input){.kind = CRASHCAM_INPUT_FOCUS_LOST});
        }
    }
}

/* `message` is null if none was taken. */
static void after_call(const MSG *message)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    DWORD error = GetLastError();
    channel *c = hook_input_channel(false);
    if (InitOnceExecuteOnce(&once, load_user32, NULL, NULL)) {
        hook_input_is_watched(c);
        if (message) {
            take_message(c, message);
        }
        look_for_lost_focus(c);
    }
    SetLastError(error);
}

static function real_peek_a, real_peek_w, real_get_a, real_get_w;

static BOOL peek(function real, MSG *message, HWND window, UINT first, UINT last, UINT flags)
{
    BOOL found = ((BOOL(WINAPI *)(MSG *, HWND, UINT, UINT, UINT))real)(message, window, first, last, flags);
    after_call(found && flags & PM_REMOVE ? message : NULL);
    return found;
}

static BOOL get(function real, MSG *message, HWND window, UINT first, UINT last)
{
    BOOL result = ((BOOL(WINAPI *)(MSG *, HWND, UINT, UINT))real)(message, window, first, last);
    after_call(result > 0 ? message : NULL);
    return result;
}

static BOOL WINAPI peek_a(MSG *message, HWND window, UINT first, UINT last, UINT flags)
{
    return peek(real_peek_a, message, window, first, last, flags);
}

static BOOL WINAPI peek_w(MSG *message, HWND window, UINT first, UINT last, UINT flags)
{
    return peek(real_peek_w, message, window, first, last, flags);
}

static BOOL WINAPI get_a(MSG *message, HWND window, UINT first, UINT last)
{
    return get(real_get_a, message, window, first, last);
}

static BOOL WINAPI get_w(MSG *message, HWND window, UINT first, UINT last)
{
    return get(real_get_w, message, window, first, last);
}

const route *message_routes(void)
{
    static const route routes[] = {{L"user32.dll", "PeekMessageA", (function)peek_a, &real_peek_a},
                                   {L"user32.dll", "PeekMessageW", (function)peek_w, &real_peek_w},
                                   {L"user32.dll", "GetMessageA", (function)get_a, &real_get_a},
                                   {L"user32.dll", "GetMessageW", (function)get_w, &real_get_w},
                                   {0}};
    return hook_input_channel(false) ? routes : &routes[COUNT_OF(routes) - 1];
}
