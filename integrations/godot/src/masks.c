/* Finds each masked Control in the picture. One that cannot be found there hides all of it. */
#include "masks.h"

#include "view.h"

#include <math.h>
#include <stdatomic.h>

/* Hidden Controls count here, but not against the library's limit. */
#define MAX_CONTROLS 1024

typedef struct area {
    float left, top, right, bottom;
} area;

static const area nowhere = {INFINITY, INFINITY, -INFINITY, -INFINITY};
static const area everywhere = {0, 0, 1, 1};

typedef struct trail {
    uint64_t id;
    area earlier, latest; /* where it was at the last two steps of its motion */
    area cover;
} trail;

/* Any thread writes `wanted`, without a lock. The trails are the main thread's. */
static _Atomic uint64_t wanted[MAX_CONTROLS];
static atomic_size_t used; /* no later slot has ever been wanted */
static atomic_bool overflowed;
static trail trails[MAX_CONTROLS];
static int64_t last_physics_frame;

void masks_add(uint64_t control_id)
{
    for (size_t i = 0; i < used; i++) {
        if (wanted[i] == control_id) {
            return;
        }
    }
    for (size_t i = 0; i < MAX_CONTROLS; i++) {
        if (atomic_compare_exchange_strong(&wanted[i], &(uint64_t){0}, control_id)) {
            size_t seen = used;
            while (seen <= i && !atomic_compare_exchange_weak(&used, &seen, i + 1)) {
            }
            return;
        }
    }
    if (!atomic_exchange(&overflowed, true)) {
        engine_error("more than %d Controls are masked at once, so the rest of the recording is black",
                     MAX_CONTROLS);
    }
}

static void forget(size_t slot, uint64_t control_id)
{
    atomic_compare_exchange_strong(&wanted[slot], &control_id, 0);
}

void masks_remove(uint64_t control_id)
{
    for (size_t i = 0; i < used; i++) {
        forget(i, control_id);
    }
}

static bool is_empty(area a)
{
    return a.left >= a.right || a.top >= a.bottom;
}

static area joined(area a, area b)
{
    return (area){fminf(a.left, b.left), fminf(a.top, b.top), fmaxf(a.right, b.right), fmaxf(a.bottom, b.bottom)};
}

typedef enum showing { SHOWN_IN_PLACE, SHOWN_ELSEWHERE, SHOWN_ANYHOW } showing;

/* How a viewport reaches the main one: laid out in it, in a window of its own, or as a texture on anything. */
static showing showing_of(const variant *viewport, const variant *root)
{
    if (godot.variant_get_object_instance_id(viewport) == godot.variant_get_object_instance_id(root)) {
        return SHOWN_IN_PLACE;
    }
    bool is_window = is_a(viewport, "Window");
    if (is_window && !(as_bool(CALL(viewport, "is_embedded")) && as_bool(CALL(viewport, "is_visible")))) {
        return SHOWN_ELSEWHERE;
    }
    showing shown = SHOWN_ANYHOW;
    variant parent = CALL(viewport, "get_parent");
    if (is_window || is_a(&parent, "SubViewportContainer")) {
        variant outer = CALL(&parent, "get_viewport");
        shown = showing_of(&outer, root);
        release(outer);
    }
    release(parent);
    return shown;
}

static area bounds_of(const variant *control, const variant *viewport, const view *v)
{
    vector2 size = {NAN, NAN};
    as_type(CALL(control, "get_size"), TYPE_VECTOR2, &size);
    transform2d to_viewport = as_transform(CALL(control, "get_global_transform_with_canvas"));
    transform2d to_window = as_transform(CALL(viewport, "get_screen_transform"));
    area bounds = nowhere;
    for (int i = 0; i < 4; i++) {
        vector2 corner = {i & 1 ? size.x : 0, i & 2 ? size.y : 0};
        vector2 p = view_place(v, transform_apply(to_window, transform_apply(to_viewport, corner)));
        if (!isfinite(p.x) || !isfinite(p.y)) {
            return everywhere;
        }
        bounds = joined(bounds, (area){p.x, p.y, p.x, p.y});
    }
    return bounds;
}

static area area_of(const variant *control, const variant *root, const view *v)
{
    if (!as_bool(CALL(control, "is_inside_tree")) || !as_bool(CALL(control, "is_visible_in_tree"))) {
        return nowhere;
    }
    variant viewport = CALL(control, "get_viewport");
    showing shown = showing_of(&viewport, root);
    area found = shown == SHOWN_IN_PLACE ? bounds_of(control, &viewport, v)
                 : shown == SHOWN_ANYHOW ? everywhere
                                         : nowhere;
    release(viewport);
    return found;
}

static bool is_interpolated(const variant *node)
{
    if (!is_a(node, "CanvasItem")) {
        return false;
    }
    variant parent = CALL(node, "get_parent");
    bool found = as_bool(CALL(node, "is_physics_interpolated")) || is_interpolated(&parent);
    release(parent);
    return found;
}

static bool interpolation_is_on(const variant *root)
{
    variant tree = CALL(root, "get_tree");
    bool is_on = as_bool(CALL(&tree, "is_physics_interpolation_enabled"));
    release(tree);
    return is_on;
}

void masks_observe(const variant *root)
{
    size_t count = used;
    if (count == 0) {
        return;
    }
    view v = view_of(root);
    /* With physics interpolation, a node is drawn between where it was at the last tick and where it is. */
    bool interpolating = interpolation_is_on(root);
    int64_t physics_frame = interpolating ? as_int(ASK("Engine", "get_physics_frames")) : 0;
    bool stepped = !interpolating || physics_frame != last_physics_frame;
    last_physics_frame = physics_frame;
    for (size_t i = 0; i < count; i++) {
        trail *t = &trails[i];
        uint64_t id = wanted[i];
        if (id != t->id) {
            *t = (trail){.id = id, .earlier = nowhere, .latest = nowhere, .cover = t->id ? t->cover : nowhere};
        }
        variant control = id ? of_instance_id(id) : NIL;
        if (godot.variant_get_type(&control) == TYPE_NIL) {
            forget(i, id);
            continue;
        }
        t->earlier = stepped ? t->latest : t->earlier;
        t->latest = area_of(&control, root, &v);
        bool came_from_anywhere =
            interpolating && is_empty(t->earlier) && !is_empty(t->latest) && is_interpolated(&control);
        t->cover = joined(t->cover, came_from_anywhere ? everywhere : joined(t->earlier, t->latest));
        release(control);
    }
}

uint32_t masks_take(crashcam_rect rects[CRASHCAM_MAX_MASKS])
{
    area areas[CRASHCAM_MAX_MASKS];
    uint32_t count = 0;
    if (overflowed) {
        areas[count++] = everywhere;
    }
    for (size_t i = 0; i < used; i++) {
        area a = trails[i].cover;
        trails[i].cover = nowhere;
        if (is_empty(a)) {
            continue;
        }
        if (count < CRASHCAM_MAX_MASKS) {
            areas[count++] = a;
        } else {
            areas[count - 1] = joined(areas[count - 1], a);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        area a = areas[i];
        rects[i] = (crashcam_rect){a.left, a.top, a.right - a.left, a.bottom - a.top};
    }
    return count;
}
