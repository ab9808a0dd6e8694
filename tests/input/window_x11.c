/* A window whose events come through "xlib", "xcb" or "xinput"; or "nothing", for none. With XInput2 it listens as
 * SDL does: to every device, and to raw events, which come whichever window has the focus. */
#include "os/os.h"
#include "support/check.h"
#include "window.h"

#include <X11/Xlib.h>
#include <X11/extensions/XI2.h>
#include <xcb/xcb.h>

enum { F1_KEYCODE = 67, F10_KEYCODE = 76 };
static const uint32_t core_events = KeyPressMask | KeyReleaseMask | ButtonPressMask | ButtonReleaseMask |
                                    PointerMotionMask | LeaveWindowMask | FocusChangeMask;

static Display *display;
static xcb_connection_t *connection;

static void take_keycode(int keycode)
{
    game_take_key(keycode >= F1_KEYCODE && keycode <= F10_KEYCODE ? keycode - F1_KEYCODE + 1 : 0);
}

/* The start of XIDeviceEvent, and XIEventMask. */
typedef struct device_event {
    XGenericEvent generic;
    Time time;
    int device, source, detail;
} device_event;

typedef struct event_mask {
    int device, length;
    uint32_t *bits;
} event_mask;

static void select_xinput(Window window)
{
    void *library = os_library_open("libXi.so.6");
    CHECK(library);
    int (*query_version)(Display *, int *, int *) =
        (int (*)(Display *, int *, int *))os_library_function(library, "XIQueryVersion");
    int (*select_events)(Display *, Window, event_mask *, int) =
        (int (*)(Display *, Window, event_mask *, int))os_library_function(library, "XISelectEvents");
    uint32_t own = XI_KeyPressMask | XI_KeyReleaseMask | XI_ButtonPressMask | XI_ButtonReleaseMask |
                   XI_MotionMask | XI_LeaveMask | XI_FocusOutMask;
    uint32_t raw = XI_RawKeyPressMask | XI_RawButtonPressMask | XI_RawMotionMask;
    CHECK(query_version(display, &(int){2}, &(int){2}) == Success);
    select_events(display, window, &(event_mask){XIAllDevices, sizeof own, &own}, 1);
    select_events(display, DefaultRootWindow(display), &(event_mask){XIAllMasterDevices, sizeof raw, &raw}, 1);
}

static Window open_with_xlib(bool xinput)
{
    display = XOpenDisplay(NULL);
    CHECK(display);
    Window window =
        XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, WINDOW_WIDTH, WINDOW_HEIGHT, 0, 0, 0);
    if (xinput) {
        select_xinput(window);
    } else {
        XSelectInput(display, window, core_events);
    }
    XMapWindow(display, window);
    XSetInputFocus(display, window, RevertToNone, CurrentTime);
    XSync(display, False);
    return window;
}

static xcb_window_t open_with_xcb(void)
{
    connection = xcb_connect(NULL, NULL);
    CHECK(!xcb_connection_has_error(connection));
    xcb_window_t window = xcb_generate_id(connection);
    xcb_create_window(connection, 0, window, xcb_setup_roots_iterator(xcb_get_setup(connection)).data->root, 0, 0,
                      WINDOW_WIDTH, WINDOW_HEIGHT, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT, 0, XCB_CW_EVENT_MASK,
                      &core_events);
    xcb_map_window(connection, window);
    CHECK(!xcb_request_check(
        connection, xcb_set_input_focus_checked(connection, XCB_INPUT_FOCUS_NONE, window, XCB_CURRENT_TIME)));
    return window;
}

void window_open(const char *way, crashcam_pixels *picture)
{
    if (strcmp(way, "nothing") != 0) {
        picture->window_kind = CRASHCAM_WINDOW_X11;
        picture->window = strcmp(way, "xcb") == 0 ? open_with_xcb() : open_with_xlib(strcmp(way, "xinput") == 0);
    }
}

void window_pump(void)
{
    for (xcb_generic_event_t *event; connection && (event = xcb_poll_for_event(connection)); free(event)) {
        if (event->response_type == XCB_KEY_PRESS) {
            take_keycode(((xcb_key_press_event_t *)event)->detail);
        }
    }
    while (display && XPending(display)) {
        XEvent event;
        XNextEvent(display, &event);
        if (event.type == KeyPress) {
            take_keycode((int)event.xkey.keycode);
        } else if (XGetEventData(display, &event.xcookie)) {
            const device_event *key = event.xcookie.data;
            if (event.xcookie.evtype == XI_KeyPress && key->device != key->source) {
                take_keycode(key->detail);
            }
            XFreeEventData(display, &event.xcookie);
        }
    }
}
