/* The discard, and consent to uploads. */
#include "client/client.h"

crashcam_result crashcam_discard(crashcam *cam)
{
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    channel_discard(cam->sink.channel);
    return CRASHCAM_OK;
}

crashcam_result crashcam_set_upload_allowed(crashcam *cam, bool allowed)
{
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    channel_set_upload_allowed(cam->sink.channel, allowed, false);
    return CRASHCAM_OK;
}
