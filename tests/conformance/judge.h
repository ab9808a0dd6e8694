/* Shows a picture to the backend under test, and holds what reaches the channel against the reference. */
#ifndef CRASHCAM_TESTS_CONFORMANCE_JUDGE_H
#define CRASHCAM_TESTS_CONFORMANCE_JUDGE_H

#include "conformance/backend.h"
#include "conformance/tap.h"

enum { CANVAS_WIDTH = 320, CANVAS_HEIGHT = 180, CANVAS_MOST_BYTES = 512 * CANVAS_HEIGHT * 3 / 2 };

typedef struct trial {
    const conformance_backend *backend;
    void *self;
    crashcam *cam;
    canvas canvas;
    uint8_t got[CANVAS_MOST_BYTES], expected[CANVAS_MOST_BYTES];
} trial;

/* Presents it as a due frame, and does not wait. */
crashcam_result trial_present(trial *t, const conformance_picture *picture);
/* Waits for the backend, and takes the next frame into `got`. */
bool trial_take(trial *t);
/* Both: the result must be CRASHCAM_OK, and there must be exactly one frame. */
void trial_capture(trial *t, const conformance_picture *picture);

/* Makes `expected`: the reference's picture on black, and black wherever these masks reach. */
void judge_expect(trial *t, const conformance_picture *picture, const crashcam_rect *masks, size_t mask_count);
/* Holds every byte of `got` to `expected`. `picture` gives the tolerance, and its name in a failure. */
void judge_compare(const trial *t, const conformance_picture *picture);
/* Captures it, and does both with its own masks. */
void judge_picture(trial *t, const conformance_picture *picture);

uint8_t judge_luma(const trial *t, uint32_t x, uint32_t y);
/* What a player would show at a pixel of `got`, out of 255. */
void judge_rgb(const trial *t, uint32_t x, uint32_t y, double rgb[3]);

#endif
