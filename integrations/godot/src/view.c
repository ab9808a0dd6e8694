/* The main viewport's geometry, under every stretch mode. */
#include "view.h"

#include <math.h>

transform2d as_transform(variant value)
{
    transform2d transform = {.origin = {NAN, NAN}};
    as_type(value, TYPE_TRANSFORM2D, &transform);
    return transform;
}

vector2 transform_apply(transform2d t, vector2 p)
{
    return (vector2){t.x.x * p.x + t.y.x * p.y + t.origin.x, t.x.y * p.x + t.y.y * p.y + t.origin.y};
}

static vector2 viewport_size(const variant *root)
{
    rect2 visible = {0};
    as_type(CALL(root, "get_visible_rect"), TYPE_RECT2, &visible);
    return visible.size;
}

view view_of(const variant *root)
{
    variant canvas_to_window = CALL(root, "get_final_transform");
    view v = {.window_to_canvas = as_transform(CALL(&canvas_to_window, "affine_inverse")),
              .canvas_to_viewport = as_transform(CALL(root, "get_global_canvas_transform")),
              .viewport_size = viewport_size(root)};
    release(canvas_to_window);
    return v;
}

vector2 view_place(const view *v, vector2 in_window)
{
    vector2 point = transform_apply(v->canvas_to_viewport, transform_apply(v->window_to_canvas, in_window));
    return (vector2){point.x / v->viewport_size.x, point.y / v->viewport_size.y};
}

/* The viewport's texture claims another size when it is stretched. */
vector2 view_picture_size(const variant *root)
{
    vector2 size = transform_apply(as_transform(CALL(root, "get_stretch_transform")), viewport_size(root));
    return size.x >= 0 && size.y >= 0 ? (vector2){roundf(size.x), roundf(size.y)} : (vector2){0};
}
