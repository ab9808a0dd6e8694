/* The table of checks. */
#ifndef CRASHCAM_SELFTEST_CHECKS_H
#define CRASHCAM_SELFTEST_CHECKS_H

#include "selftest/painter.h"

typedef struct check {
    const char *name;
    const painter *painter;
    painter_route route;
    bool is_encoder; /* then `name` is the encoder's */
    int encoder_row;
} check;

/* `index` is one that has a name. */
check check_at(size_t index);

#endif
