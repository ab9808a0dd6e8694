/* Where things are in the recorded picture, which is the main viewport without the window's black bars. */
#ifndef CRASHCAM_GODOT_VIEW_H
#define CRASHCAM_GODOT_VIEW_H

#include "engine.h"

/* True until the window is next resized or its canvas is moved. */
typedef struct view {
    transform2d window_to_canvas, canvas_to_viewport;
    vector2 viewport_size;
} view;

view view_of(const variant *root);
/* From the main window's pixels to fractions of the picture. */
vector2 view_place(const view *v, vector2 in_window);
/* In pixels. */
vector2 view_picture_size(const variant *root);

/* Any other value gives a transform whose results are not numbers. */
transform2d as_transform(variant value);
vector2 transform_apply(transform2d transform, vector2 point);

#endif
