/* A window of the real SDL 2, on X11 or on Wayland. SDL opens their libraries privately, and takes their functions
 * by dlsym. */
#include "os/os.h"
#include "support/check.h"
#include "window.h"

enum { VIDEO = 0x20, BORDERLESS = 0x10, KEY_DOWN = 0x300, SYSTEM_X11 = 2, F1_SCANCODE = 58, F10_SCANCODE = 67 };

/* The starts of SDL_KeyboardEvent and SDL_SysWMinfo. */
typedef struct sdl_event {
    uint32_t type, time, window, state;
    int scancode;
    uint64_t rest[8];
} sdl_event;

typedef struct sdl_system {
    uint8_t version[3];
    int system;
    void *display;
    unsigned long window;
    uint64_t rest[8];
} sdl_system;

static void *library;
static void *window;

#define SDL(result, name, ...) ((result(*)(__VA_ARGS__))os_library_function(library, "SDL_" #name))

void window_open(const char *way, crashcam_pixels *picture)
{
    library = os_library_open("libSDL2-2.0.so.0");
    CHECK(library && setenv("SDL_VIDEODRIVER", way, true) == 0 && SDL(int, Init, uint32_t)(VIDEO) == 0);
    window = SDL(void *, CreateWindow, const char *, int, int, int, int,
                 uint32_t)("input_game", 0, 0, WINDOW_WIDTH, WINDOW_HEIGHT, BORDERLESS);
    sdl_system system = {.version = {2, 0, 22}};
    CHECK(window && SDL(int, GetWindowWMInfo, void *, sdl_system *)(window, &system));
    if (system.system == SYSTEM_X11) {
        picture->window_kind = CRASHCAM_WINDOW_X11;
        picture->window = system.window;
        SDL(int, SetWindowInputFocus, void *)(window);
    } else {
        /* Wayland shows no window that has not been drawn. */
        CHECK(SDL(void *, GetWindowSurface, void *)(window) && SDL(int, UpdateWindowSurface, void *)(window) == 0);
    }
}

void window_pump(void)
{
    for (sdl_event event; SDL(int, PollEvent, sdl_event *)(&event);) {
        if (event.type == KEY_DOWN) {
            bool is_function_key = event.scancode >= F1_SCANCODE && event.scancode <= F10_SCANCODE;
            game_take_key(is_function_key ? event.scancode - F1_SCANCODE + 1 : 0);
        }
    }
}
