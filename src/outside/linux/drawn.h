/* Which pixels of a window have been drawn since we began to read it. The X server fills a window's new pixmap
 * from the screen, so any other pixel may be the desktop's, or another program's. */
#ifndef CRASHCAM_OUTSIDE_LINUX_DRAWN_H
#define CRASHCAM_OUTSIDE_LINUX_DRAWN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct drawn_area {
    int32_t width, height;
    uint8_t *marks; /* one for each pixel; null once all are drawn */
    size_t missing;
} drawn_area;

/* `area` starts zeroed. False for want of memory. */
bool drawn_reset(drawn_area *area, uint32_t width, uint32_t height);
void drawn_free(drawn_area *area);

/* The rectangle may reach outside. */
void drawn_add(drawn_area *area, int32_t x, int32_t y, int32_t width, int32_t height);
bool drawn_is_empty(const drawn_area *area);
/* Blacks out the others in these rows of a picture of the area's size. */
void drawn_hide_the_rest(const drawn_area *area, uint32_t *pixels, int32_t top, int32_t bottom);

#endif
