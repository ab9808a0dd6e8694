/* A tool that draws only on demand: five frames, and then it only serves its window's messages. After the
 * milliseconds of its argument it says "stuck", and serves them no more. It joins `crashcam run`. */
#include "crashcam.h"
#include "support/check.h"

#ifdef _WIN32
#include <windows.h>

enum { WINDOW_KIND = CRASHCAM_WINDOW_WIN32 };

static uint64_t open_window(void)
{
    HWND window =
        CreateWindowExW(WS_EX_TOOLWINDOW, L"STATIC", L"tool", WS_POPUP, 0, 0, 64, 64, NULL, NULL, NULL, NULL);
    CHECK(window);
    ShowWindow(window, SW_SHOWNOACTIVATE);
    return (uintptr_t)window;
}

static void serve_messages(void)
{
    for (MSG message; PeekMessageW(&message, NULL, 0, 0, PM_REMOVE);) {
        if (message.message == WM_CLOSE) {
            printf("asked\n");
            exit(0);
        }
        DispatchMessageW(&message);
    }
}
#else
#include <X11/Xlib.h>

enum { WINDOW_KIND = CRASHCAM_WINDOW_X11 };

static Display *display;

/* As toolkits do, it draws in a child of the window that has the protocol. */
static uint64_t open_window(void)
{
    display = XOpenDisplay(NULL);
    CHECK(display);
    Window top = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 64, 64, 0, 0, 0);
    Window canvas = XCreateSimpleWindow(display, top, 0, 0, 64, 64, 0, 0, 0);
    XSetWMProtocols(display, top, (Atom[]){XInternAtom(display, "_NET_WM_PING", False)}, 1);
    XMapWindow(display, canvas);
    XMapWindow(display, top);
    XSync(display, False);
    return canvas;
}

static void serve_messages(void)
{
    while (XPending(display)) {
        XEvent event;
        XNextEvent(display, &event);
        if (event.type == ClientMessage &&
            event.xclient.message_type == XInternAtom(display, "WM_PROTOCOLS", False) &&
            (Atom)event.xclient.data.l[0] == XInternAtom(display, "_NET_WM_PING", False)) {
            event.xclient.window = DefaultRootWindow(display);
            XSendEvent(display, event.xclient.window, False, SubstructureNotifyMask | SubstructureRedirectMask,
                       &event);
        }
    }
}
#endif

int main(int count, char **arguments)
{
    static uint32_t picture[64 * 64];
    crashcam *cam;
    CHECK(count == 2);
    crashcam_pixels pixels = {.struct_size = sizeof pixels,
                              .data = picture,
                              .width = 64,
                              .height = 64,
                              .window_kind = WINDOW_KIND,
                              .window = open_window()};
    CHECK(crashcam_start(&(crashcam_options){.struct_size = sizeof(crashcam_options), .directory = "unused"},
                         &cam) == CRASHCAM_OK);
    for (int frame = 0; frame < 5; frame++, os_sleep_ms(40)) {
        crashcam_submit_pixels(cam, &pixels);
    }
    for (int64_t until_ns = os_now_ns() + atoi(arguments[1]) * NS_PER_MS; os_now_ns() < until_ns;
         os_sleep_ms(10)) {
        serve_messages();
    }
    printf("stuck\n");
    fflush(stdout);
    for (;;) {
        os_sleep_ms(1000);
    }
}
