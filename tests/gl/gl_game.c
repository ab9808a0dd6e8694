/* A test game that draws with OpenGL in X11 windows. Besides game.h's flags:
 *   --api glx|egl          glx
 *   --context NAME         gl21, core33, es20 or es30; core33
 *   --style dlsym|proc     where it is not linked with GL: dlsym for everything, or only for GetProcAddress
 *   --samples N, --bits N, --srgb, --newer-calls, --say-wayland    see screen_request
 *   --awkward              present with awkward state, and check it afterwards
 *   --program              keep a program in use
 *   --contexts two|remade  two in turn, or a new one every 10 frames
 *   --windows              a splash window for 10 frames, then the main one, and from frame 30 a popup too
 *   --iconify FRAME        have the window manager minimise the window from after that frame to the next
 * Linked, it converts where CRASHCAM_CAPTURE says, as the hook does. */
#include "games/failed_start.h"
#include "gl/awkward.h"
#include "gl/screen.h"

#include <X11/Xutil.h>
#include <dlfcn.h>

enum { SPLASH_FRAMES = 10, FIRST_POPUP_FRAME = 30, FRAMES_A_CONTEXT = 10 };

typedef struct window {
    Window id;
    uintptr_t surface;
    uint32_t width, height;
} window;

typedef struct context {
    void *handle;
    crashcam_gl *capture;
    awkward *awkward;
} context;

static game g;
static const window_api *api;
static screen_request request;
static Display *display;
static XVisualInfo *visual;

static bool option_is(const char *name, const char *value)
{
    return strcmp(game_option(&g, name, ""), value) == 0;
}

/* ---- Finding functions ---- */

static crashcam_gl_function from_library(const char *name)
{
    static void *library;
    library = library ? library : dlopen(api->library, RTLD_NOW | RTLD_LOCAL);
    CHECK_THAT(library, "%s", dlerror());
    return (crashcam_gl_function)dlsym(library, name);
}

crashcam_gl_function test_gl_function(const char *name)
{
    return ((crashcam_gl_loader)from_library(api->get_proc_address))(name);
}

crashcam_gl_function window_function(const char *name)
{
    return option_is("--style", "proc") ? test_gl_function(name) : from_library(name);
}

/* ---- Windows ---- */

static void open_display(void)
{
    api = option_is("--api", "egl") ? &egl_api : &glx_api;
    request = (screen_request){.version = test_gl_version_named(game_option(&g, "--context", "core33")),
                               .samples = atoi(game_option(&g, "--samples", "0")),
                               .bits = atoi(game_option(&g, "--bits", "8")),
                               .srgb = game_option(&g, "--srgb", NULL) != NULL,
                               .says_wayland = game_option(&g, "--say-wayland", NULL) != NULL,
                               .newer_calls = game_option(&g, "--newer-calls", NULL) != NULL};
    display = XOpenDisplay(NULL);
    CHECK_THAT(display, "no X display");
    int count = 0;
    visual =
        XGetVisualInfo(display, VisualIDMask, &(XVisualInfo){.visualid = api->open(display, &request)}, &count);
    CHECK(visual);
}

static void await_event(const window *w, int type)
{
    XEvent event;
    do {
        XWindowEvent(display, w->id, StructureNotifyMask, &event);
    } while (event.type != type);
}

static void show(const window *w)
{
    XMapWindow(display, w->id);
    await_event(w, MapNotify);
}

/* Opens the window or resizes it. X11 has no empty window, so the least is 1 by 1. */
static void fit_window(window *w, uint32_t width, uint32_t height)
{
    width = width ? width : 1;
    height = height ? height : 1;
    if (!w->id) {
        Window root = DefaultRootWindow(display);
        XSetWindowAttributes attributes = {.colormap = XCreateColormap(display, root, visual->visual, AllocNone),
                                           .event_mask = StructureNotifyMask};
        w->id = XCreateWindow(display, root, 0, 0, width, height, 0, visual->depth, InputOutput, visual->visual,
                              CWColormap | CWBorderPixel | CWEventMask, &attributes);
        show(w);
        w->surface = api->make_surface(w->id);
        CHECK(w->surface);
    } else if (w->width != width || w->height != height) {
        XResizeWindow(display, w->id, width, height);
        await_event(w, ConfigureNotify);
    }
    w->width = width;
    w->height = height;
}

static void close_window(window *w)
{
    if (w->id) {
        api->make_current(0, NULL);
        api->destroy_surface(w->surface);
        XDestroyWindow(display, w->id);
        XSync(display, False);
    }
    *w = (window){0};
}

/* ---- Contexts ---- */

static void describe_context(void)
{
    GLint samples = 0;
    GL(glGetIntegerv)(GL_SAMPLES, &samples);
    printf("version %s\nsamples %d\n", GL(glGetString)(GL_VERSION), samples);
    fflush(stdout);
}

static void use_context(context *c, const window *w)
{
    bool is_new = !c->handle;
    c->handle = is_new ? api->make_context() : c->handle;
    CHECK_THAT(c->handle, "no such context");
    api->make_current(w->surface, c->handle);
    if (!is_new) {
        return;
    }
    describe_context();
    c->awkward = game_option(&g, "--awkward", NULL) ? awkward_create() : NULL;
    if (game_option(&g, "--program", NULL)) {
        GL(glUseProgram)(awkward_program());
    }
    const char *convert = getenv("CRASHCAM_CAPTURE");
    crashcam_gl_options options = {.struct_size = sizeof options, .get_proc_address = test_gl_function};
    if (convert) {
        options.convert = strcmp(convert, "gpu") == 0 ? CRASHCAM_GL_CONVERT_GPU : CRASHCAM_GL_CONVERT_CPU;
    }
    CHECK(!g.cam || crashcam_gl_create(g.cam, &options, &c->capture) == CRASHCAM_OK);
}

/* Games destroy a context both before and after they let go of it. */
static void end_context(context *c, const window *w, bool while_current)
{
    if (!c->handle) {
        return;
    }
    api->make_current(w->surface, c->handle);
    if (while_current) {
        crashcam_gl_destroy(c->capture);
        api->destroy_context(c->handle);
    }
    api->make_current(0, NULL);
    if (!while_current) {
        api->destroy_context(c->handle);
        crashcam_gl_abandon(c->capture);
    }
    awkward_destroy(c->awkward);
    *c = (context){0};
}

/* ---- Frames ---- */

static void draw(const window *w, const game_block *blocks, size_t count)
{
    /* Mesa looks at the window's size again when the viewport is set. */
    GL(glViewport)(0, 0, (GLsizei)w->width, (GLsizei)w->height);
    GL(glEnable)(GL_SCISSOR_TEST);
    if (request.srgb && request.version.es) {
        GL(glDisable)(GL_FRAMEBUFFER_SRGB);
    }
    for (const game_block *b = blocks; b < blocks + count; b++) {
        GL(glScissor)((GLint)b->x, (GLint)(w->height - b->y - b->height), (GLsizei)b->width, (GLsizei)b->height);
        GL(glClearColor)(b->rgb[0] / 255.f, b->rgb[1] / 255.f, b->rgb[2] / 255.f, 1);
        GL(glClear)(GL_COLOR_BUFFER_BIT);
    }
    if (request.srgb && request.version.es) {
        GL(glEnable)(GL_FRAMEBUFFER_SRGB);
    }
}

static void present(const context *c, const window *w, const game *view)
{
    crashcam_gl_picture picture = {.struct_size = sizeof picture,
                                   .width = view->width,
                                   .height = view->height,
                                   .window = w->id,
                                   .window_kind = CRASHCAM_WINDOW_X11,
                                   .masks = &view->mask,
                                   .mask_count = view->mask_count};
    if (c->awkward) {
        awkward_enter(c->awkward);
    }
    CHECK(crashcam_gl_capture(c->capture, &picture) <= CRASHCAM_OFF);
    api->swap(w->surface);
    CHECK(crashcam_gl_poll(c->capture) <= CRASHCAM_OFF);
    if (c->awkward) {
        awkward_leave(c->awkward);
    }
    CHECK(GL(glGetError)() == GL_NO_ERROR);
}

static void show_frame(context *c, window *w, uint32_t width, uint32_t height, bool is_popup)
{
    game view = g;
    view.width = width;
    view.height = height;
    game_block blocks[GAME_MAX_BLOCKS] = {{0, 0, width, height, {255, 0, 255}}};
    size_t count = is_popup ? 1 : game_picture(&view, blocks);
    view.mask_count = is_popup ? 0 : view.mask_count;
    fit_window(w, width, height);
    use_context(c, w);
    draw(w, blocks, count);
    present(c, w, &view);
}

__attribute__((visibility("default"))) int main(int count, char **arguments)
{
    game_start(&g, count, arguments);
    fail_a_start_if_asked(&g);
    open_display();
    static window splash, main_window, popup;
    static context contexts[2];
    bool has_windows = game_option(&g, "--windows", NULL) != NULL;
    uint32_t iconify_after = (uint32_t)atoi(game_option(&g, "--iconify", "0"));
    while (game_next_frame(&g)) {
        fail_a_start_if_asked(&g);
        context *c = &contexts[option_is("--contexts", "two") ? g.frame % 2 : 0];
        if (option_is("--contexts", "remade") && g.frame % FRAMES_A_CONTEXT == 1) {
            end_context(c, &main_window, g.frame / FRAMES_A_CONTEXT % 2);
        }
        if (iconify_after && g.frame == iconify_after + 1) {
            show(&main_window);
        }
        if (has_windows && g.frame <= SPLASH_FRAMES) {
            show_frame(c, &splash, 320, 180, false);
        } else {
            close_window(&splash);
            show_frame(c, &main_window, g.width, g.height, false);
        }
        game_presented(&g);
        if (has_windows && g.frame >= FIRST_POPUP_FRAME) {
            show_frame(c, &popup, 200, 40, true);
        }
        if (g.frame == iconify_after) {
            CHECK(XIconifyWindow(display, main_window.id, DefaultScreen(display)));
            await_event(&main_window, UnmapNotify);
        }
    }
    end_context(&contexts[0], &main_window, true);
    end_context(&contexts[1], &main_window, true);
    return game_end(&g);
}
