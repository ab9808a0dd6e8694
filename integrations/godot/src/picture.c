/* After each frame, hands what the main thread knows of it to the render thread. */
#include "masks.h"
#include "parts.h"
#include "renderer.h"
#include "view.h"

#include <stdatomic.h>
#include <string.h>

static const variant *window;
static const renderer *chosen;
static atomic_bool is_open;
static bool was_drawn;
/* The engine waits for its render thread before every draw, so the two threads never use this at once. */
static drawn_frame latest;

static void open_renderer(const variant *argument)
{
    (void)argument;
    problem why;
    is_open = chosen->open(&why);
    if (!is_open) {
        engine_error("reports will have no clip: %s", why.text);
    }
}

static void capture(const variant *argument)
{
    (void)argument;
    chosen->capture(&latest);
}

static void idle(const variant *argument)
{
    (void)argument;
    chosen->idle();
}

static void close_renderer(const variant *argument)
{
    (void)argument;
    if (atomic_exchange(&is_open, false)) {
        chosen->close();
    }
}

static void before_draw(const variant *argument)
{
    (void)argument;
    was_drawn = true;
    masks_observe(window);
}

void picture_start(const variant *root)
{
    char name[32];
    if (strcmp(as_text(ASK("DisplayServer", "get_name"), name, sizeof name), "headless") == 0) {
        return;
    }
    as_text(ASK("RenderingServer", "get_current_rendering_method"), name, sizeof name);
    crashcam_set_tag(recording, "renderer", name);
    chosen = strcmp(name, "gl_compatibility") == 0 ? &gl_renderer : &device_renderer;
    window = root;
    latest.texture = ASK("RenderingServer", "viewport_get_texture", CALL(root, "get_viewport_rid"));
    on_render_thread(open_renderer);
    release(ASK("RenderingServer", "connect", of_text("frame_pre_draw"), of_function(before_draw)));
}

void picture_frame(void)
{
    bool is_new = was_drawn;
    was_drawn = false;
    if (is_open && is_new) {
        masks_observe(window);
        latest.mask_count = masks_take(latest.masks);
        vector2 size = view_picture_size(window);
        latest.width = (uint32_t)size.x;
        latest.height = (uint32_t)size.y;
        on_render_thread(capture);
        return;
    }
    /* Minimised, headless or in low-processor mode, the game is alive though it draws nothing. */
    crashcam_heartbeat(recording);
    if (is_open && chosen->idle) {
        on_render_thread(idle);
    }
}

void picture_stop(void)
{
    if (chosen) {
        release(ASK("RenderingServer", "disconnect", of_text("frame_pre_draw"), of_function(before_draw)));
        on_render_thread(close_renderer);
        release(ASK("RenderingServer", "force_sync"));
    }
}
