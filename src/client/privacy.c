/* The discard, and consent to uploads. Each goes to the recorder through the channel, and into a mapped file,
 * where it outlives every process. */
#include "client/client.h"

#include "store/paths.h"

static void store_consent(crashcam *cam, consent_change change)
{
    bool allowed = change == CONSENT_ALLOW;
    privacy_file_note_consent(cam->privacy_file, allowed);
    channel_set_upload_allowed(cam->sink.channel, allowed, consent_change_to(cam->consent_file, change));
}

void client_open_privacy(crashcam *cam, bool hold, bool is_only_game)
{
    channel *c = cam->sink.channel;
    const settings *s = channel_settings(c);
    cam->privacy_file = privacy_file_open(s->directory, s->id);
    /* A game in a sandbox may have a folder of its own at that path. */
    if (cam->privacy_file || !s->launched) {
        cam->consent_file = consent_open(s->directory, hold || s->sentry_dsn[0]);
    }
    if (!cam->privacy_file && !channel_is_older(c)) {
        channel_log(c, CRASHCAM_LOG_WARNING,
                    "the game cannot write in %s/" RECORDING_RINGS ", so its discard or its withdrawal of consent "
                    "is lost if the recorder dies with it",
                    s->directory);
    }
    /* Under `run` a start cannot give a consent that another game there withholds. */
    if (hold || is_only_game || channel_upload_allowed(c, false)) {
        store_consent(cam, hold ? CONSENT_HOLD : CONSENT_ALLOW);
    }
}

void client_close_privacy(crashcam *cam)
{
    privacy_file_close(cam->privacy_file);
    consent_close(cam->consent_file);
    cam->privacy_file = NULL;
    cam->consent_file = NULL;
}

crashcam_result crashcam_discard(crashcam *cam)
{
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    privacy_file_note_discard(cam->privacy_file, channel_discard(cam->sink.channel));
    return CRASHCAM_OK;
}

crashcam_result crashcam_set_upload_allowed(crashcam *cam, bool allowed)
{
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    /* A game may say no on every frame, and that must not stop a report that the player has released since. */
    bool is_repeat = atomic_exchange(&cam->has_withdrawn, !allowed);
    store_consent(cam, allowed ? CONSENT_ALLOW : is_repeat ? CONSENT_HOLD : CONSENT_WITHDRAW);
    return CRASHCAM_OK;
}
