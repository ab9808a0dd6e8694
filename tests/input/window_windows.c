/* A window whose events come as ordinary "messages", or as "raw" input alone. */
#include "support/check.h"
#include "window.h"

#include <windows.h>

static bool is_raw;

static void take_virtual_key(WPARAM key)
{
    game_take_key(key >= VK_F1 && key <= VK_F10 ? (int)(key - VK_F1 + 1) : 0);
}

static LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM word, LPARAM number)
{
    RAWINPUT raw;
    UINT size = sizeof raw;
    if (message == WM_KEYDOWN && !is_raw) {
        take_virtual_key(word);
    } else if (message == WM_INPUT &&
               GetRawInputData((HRAWINPUT)number, /* NOLINT(performance-no-int-to-ptr) */
                               RID_INPUT, &raw, &size, sizeof raw.header) <= sizeof raw &&
               raw.header.dwType == RIM_TYPEKEYBOARD && !(raw.data.keyboard.Flags & RI_KEY_BREAK)) {
        take_virtual_key(raw.data.keyboard.VKey);
    }
    return DefWindowProcW(window, message, word, number);
}

void window_open(const char *way, crashcam_pixels *picture)
{
    /* No box must wait for a click when the game aborts. */
    _set_error_mode(_OUT_TO_STDERR);
    CHECK(RegisterClassW(&(WNDCLASSW){.lpfnWndProc = on_message, .lpszClassName = L"input_game"}));
    HWND window = CreateWindowW(L"input_game", L"input_game", WS_POPUP | WS_VISIBLE, 0, 0, WINDOW_WIDTH,
                                WINDOW_HEIGHT, NULL, NULL, NULL, NULL);
    CHECK(window);
    SetForegroundWindow(window);
    is_raw = strcmp(way, "raw") == 0;
    RAWINPUTDEVICE devices[] = {{1, 2, RIDEV_NOLEGACY, window}, {1, 6, RIDEV_NOLEGACY, window}};
    CHECK(!is_raw || RegisterRawInputDevices(devices, COUNT_OF(devices), sizeof *devices));
    picture->window_kind = CRASHCAM_WINDOW_WIN32;
    picture->window = (uintptr_t)window;
}

void window_pump(void)
{
    /* A look that takes nothing must not count. */
    for (MSG message; PeekMessageA(&message, NULL, 0, 0, PM_NOREMOVE) && GetMessageW(&message, NULL, 0, 0) > 0;) {
        TranslateMessage(&message);
        DispatchMessageW(&message);
    }
}
