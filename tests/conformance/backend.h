/* What a capture backend gives the conformance suite, which runs the same pictures, formats, sizes and masks
 * through every one of them, reads what reaches the channel, and lets pixels_convert_reference judge it.
 *
 * A backend's program is a table of these and a main that calls conformance_main; see pixels_backend.c.
 * crashcam_add_conformance_test in cmake/Conformance.cmake builds it. */
#ifndef CRASHCAM_TESTS_CONFORMANCE_BACKEND_H
#define CRASHCAM_TESTS_CONFORMANCE_BACKEND_H

#include "crashcam.h"
#include "support/check.h"

#define CONFORMANCE_FORMAT(format) (1u << (format))
#define CONFORMANCE_ALL_FORMATS 0x1fu

#define CONFORMANCE_IN_FLIGHT 4

typedef struct conformance_picture {
    /* Top-down, with a positive, tight stride. `data` is null when a side is 0. Pass `color_space`, the window
     * and the masks on as they are: some are wrong on purpose. */
    crashcam_pixels pixels;
    /* Store these same bytes in an image whose format is of the API's sRGB kind. Only with 8-bit formats. */
    bool srgb_image;
    bool unsized;   /* give the backend's struct a size of 0 */
    bool forgotten; /* never tell the backend what became of the commands, until `give_up` */
} conformance_picture;

typedef struct conformance_backend {
    const char *name;
    const void *variant;  /* for `open`, when one program has several rows */
    uint32_t formats;     /* CONFORMANCE_FORMAT of each that it can be given */
    bool has_srgb_images; /* whether `srgb_image` means anything to it */
    bool brief;           /* leave out the pictures of over a megapixel: for a row that differs only in plumbing */

    /* Makes the device and the capture object. The suite calls it once for a row. */
    void *(*open)(crashcam *cam, const void *variant);
    /* Puts the picture in an image, captures it as a game would at its present, and returns that result. */
    crashcam_result (*present)(void *self, const conformance_picture *picture);
    /* Waits for the GPU and has the backend hand over all that is in flight, capturing nothing new. May be null.
     * Where the API has no call for that, present a picture of size 0. */
    void (*finish)(void *self);
    /* Cancels what was forgotten. Null where the game has nothing to forget. */
    void (*give_up)(void *self);
    void (*close)(void *self);
} conformance_backend;

/* Runs the suite over every row, or over those named on the command line. Aborts at the first failure. */
int conformance_main(int count, char **arguments, const conformance_backend *backends, size_t backend_count);

#endif
