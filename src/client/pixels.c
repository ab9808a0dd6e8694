/* crashcam_submit_pixels: the one backend whose object is the recording itself. */
#include "client/client.h"

crashcam_result crashcam_submit_pixels(crashcam *cam, const crashcam_pixels *pixels)
{
    return cam ? pixels_submit(cam->converter, cam, pixels) : CRASHCAM_OFF;
}
