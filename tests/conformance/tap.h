/* A real recording with no recorder: the test reads the frames from the channel itself. */
#ifndef CRASHCAM_TESTS_CONFORMANCE_TAP_H
#define CRASHCAM_TESTS_CONFORMANCE_TAP_H

#include "sink/sink.h"

/* End it with crashcam_stop. */
crashcam *tap_open(uint32_t width, uint32_t height);

/* So that the pacer takes the next present, however soon it comes; or none until then. */
void tap_make_due(crashcam *cam);
void tap_make_not_due(crashcam *cam);

/* Takes the oldest frame out of the channel, into `out` unless that is null. It has room for canvas_bytes. */
bool tap_take(crashcam *cam, uint8_t *out);

uint64_t tap_dropped(const crashcam *cam);
uint64_t tap_heartbeats(const crashcam *cam);

#endif
