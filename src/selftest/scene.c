/* The known scene. */
#include "selftest/scene.h"

#include <string.h>

enum { COLUMNS = 8, ROW_HEIGHT = SCENE_HEIGHT / 3, WHITE_PATCH = 0 };

/* No flip, and no exchange of channels, gives the same picture. The greys show a wrong range or gamma. */
const scene_patch scene_patches[SCENE_PATCHES] = {
    {"white", {255, 255, 255}}, {"yellow", {255, 255, 0}},    {"cyan", {0, 255, 255}},
    {"green", {0, 255, 0}},     {"magenta", {255, 0, 255}},   {"red", {255, 0, 0}},
    {"blue", {0, 0, 255}},      {"black", {0, 0, 0}},         {"dark grey", {48, 48, 48}},
    {"grey", {128, 128, 128}},  {"orange", {240, 150, 40}},   {"light grey", {200, 200, 200}},
    {"skin", {200, 150, 125}},  {"sky blue", {95, 125, 185}}, {"olive", {90, 110, 60}},
    {"purple", {100, 55, 130}},
};

scene_area scene_patch_area(uint32_t patch)
{
    const uint32_t width = SCENE_WIDTH / COLUMNS;
    return (scene_area){patch % COLUMNS * width, patch / COLUMNS * ROW_HEIGHT, width, ROW_HEIGHT};
}

scene_area scene_cell_area(uint32_t frame)
{
    const uint32_t width = SCENE_WIDTH / SCENE_LAST_FRAME;
    return (scene_area){(frame - 1) * width, 2 * ROW_HEIGHT, width, ROW_HEIGHT};
}

/* Twice on and off, since a frame with masks and one without can take different ways to the recorder. */
bool scene_is_masked(uint32_t frame)
{
    return frame % 5 >= 3;
}

crashcam_rect scene_mask(void)
{
    scene_area area = scene_patch_area(SCENE_SECRET_PATCH);
    return (crashcam_rect){(float)area.x / SCENE_WIDTH, (float)area.y / SCENE_HEIGHT,
                           (float)area.width / SCENE_WIDTH, (float)area.height / SCENE_HEIGHT};
}

static void fill(uint8_t *rgba, scene_area area, const uint8_t rgb[3])
{
    const uint8_t pixel[4] = {rgb[0], rgb[1], rgb[2], 255};
    uint8_t *top = rgba + area.y * SCENE_STRIDE + area.x * sizeof pixel;
    for (uint32_t x = 0; x < area.width; x++) {
        memcpy(top + x * sizeof pixel, pixel, sizeof pixel);
    }
    for (uint32_t y = 1; y < area.height; y++) {
        memcpy(top + y * SCENE_STRIDE, top, area.width * sizeof pixel);
    }
}

void scene_draw(uint8_t *rgba)
{
    for (uint32_t patch = 0; patch < SCENE_PATCHES; patch++) {
        fill(rgba, scene_patch_area(patch), scene_patches[patch].rgb);
    }
    fill(rgba, (scene_area){0, 2 * ROW_HEIGHT, SCENE_WIDTH, ROW_HEIGHT}, (const uint8_t[]){0, 0, 0});
}

scene_stroke scene_stroke_of(uint32_t frame)
{
    if (frame == 0) {
        return (scene_stroke){.from = {0, 0, SCENE_WIDTH, SCENE_HEIGHT}};
    }
    scene_area white = scene_patch_area(WHITE_PATCH);
    scene_area cell = scene_cell_area(frame);
    return (scene_stroke){{white.x, white.y, cell.width, cell.height}, cell.x, cell.y};
}
