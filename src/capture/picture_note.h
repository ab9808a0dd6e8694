/* Tells whoever offers the pointer's position where the picture lies, and what it hides. */
#ifndef CRASHCAM_CAPTURE_PICTURE_NOTE_H
#define CRASHCAM_CAPTURE_PICTURE_NOTE_H

#include "sink/sink.h"

/* For a frame that is due. */
void picture_note(crashcam *cam, const sink_picture *picture, const sink_frame *frame, bool masks_are_valid);

#endif
