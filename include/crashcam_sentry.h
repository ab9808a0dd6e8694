/* Joins crashcam to a game that already uses sentry-native: the SDK sends the event, with its stack, and
 * crashcam sends the video as that event's replay. Header only; the library does not depend on the SDK.
 * SPDX-License-Identifier: MIT
 *
 *     crashcam_sentry_start(sentry_options, &options, &cam);    in place of crashcam_start
 *     sentry_init(sentry_options);
 *     crashcam_sentry_link(cam);
 *
 * and crashcam_sentry_follow_consent(cam) after each change of the SDK's user consent. */
#ifndef CRASHCAM_SENTRY_H
#define CRASHCAM_SENTRY_H

#include "crashcam.h"

#include <sentry.h>

/* Define it as 1 for sentry-native 0.17 or later, whose on_crash takes a hint. An SDK that gives its version only
 * as a string cannot be asked. */
#ifndef CRASHCAM_SENTRY_HINTS
#if defined(SENTRY_SDK_VERSION_MINOR) && (SENTRY_SDK_VERSION_MAJOR > 0 || SENTRY_SDK_VERSION_MINOR >= 17)
#define CRASHCAM_SENTRY_HINTS 1
#else
#define CRASHCAM_SENTRY_HINTS 0
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* crashcam_start, with the SDK's DSN, release and environment wherever `options` has none. If the SDK needs the
 * user's consent, nothing is sent until crashcam_sentry_link finds it given. Call it before sentry_init, which
 * takes `sdk` away. */
static inline crashcam_result crashcam_sentry_start(const sentry_options_t *sdk, const crashcam_options *options,
                                                    crashcam **cam)
{
    if (!sdk || !options) {
        return crashcam_start(NULL, cam);
    }
    crashcam_options joined = *options;
    joined.sentry_mode = CRASHCAM_SENTRY_REPLAY_ONLY;
    joined.sentry_dsn = options->sentry_dsn ? options->sentry_dsn : sentry_options_get_dsn(sdk);
    joined.release = options->release ? options->release : sentry_options_get_release(sdk);
    joined.environment = options->environment ? options->environment : sentry_options_get_environment(sdk);
    joined.hold_uploads = options->hold_uploads || sentry_options_get_require_user_consent(sdk);
    return crashcam_start(&joined, cam);
}

/* Allows uploads exactly when the SDK does. The SDK tells nobody of a change, so call this after
 * sentry_user_consent_give, _revoke and _reset. Where the SDK needs no consent it does nothing. Any thread. */
static inline void crashcam_sentry_follow_consent(crashcam *cam)
{
    if (sentry_user_consent_is_required()) {
        crashcam_set_upload_allowed(cam, sentry_user_consent_get() == SENTRY_USER_CONSENT_GIVEN);
    }
}

/* After sentry_init: puts the replay's id on the SDK's events, and follows its consent. */
static inline void crashcam_sentry_link(crashcam *cam)
{
    const char *id = crashcam_id(cam);
    if (id[0]) {
        sentry_value_t replay = sentry_value_new_object();
        sentry_value_set_by_key(replay, "replay_id", sentry_value_new_string(id));
        sentry_set_context("replay", replay);
    }
    crashcam_sentry_follow_consent(cam);
}

/* ---- Optional: the clip as an attachment of the SDK's own event ---- */

/* It must live until sentry_close. */
typedef struct crashcam_sentry_hook {
    uint32_t struct_size;
    uint32_t timeout_ms;          /* how long the crash waits for its clip; 3 s */
    crashcam *cam;                /* make it null before crashcam_stop */
    sentry_crash_function_t next; /* the game's own on_crash, which runs first; may be null */
    void *next_user_data;
} crashcam_sentry_hook;

/* The part of the hook that every SDK shares. Returns whether there is a clip to attach. */
static inline bool crashcam_sentry_report_(const crashcam_sentry_hook *hook, const sentry_ucontext_t *context,
                                           sentry_value_t event, char clip[CRASHCAM_PATH_SIZE])
{
    if (sentry_value_is_null(event)) {
        crashcam_set_upload_allowed(hook->cam, false);
        return false;
    }
    if (context) {
#ifdef _WIN32
        crashcam_note_fault(hook->cam, (uint32_t)context->exception_ptrs.ExceptionRecord->ExceptionCode);
#else
        crashcam_note_fault(hook->cam, (uint32_t)context->signum);
#endif
    }
    uint32_t timeout_ms = hook->timeout_ms ? hook->timeout_ms : 3000;
    return crashcam_report_crash(hook->cam, timeout_ms, clip, CRASHCAM_PATH_SIZE) == CRASHCAM_OK;
}

/* For sentry_options_set_on_crash, with a crashcam_sentry_hook as its user data. With any on_crash set, the SDK
 * no longer runs before_send for crashes. If `next` drops the event, consent is withdrawn for the directory, so
 * the report is held. */
#if CRASHCAM_SENTRY_HINTS
static inline sentry_value_t crashcam_sentry_on_crash(const sentry_ucontext_t *context, sentry_value_t event,
                                                      sentry_hint_t *hint, void *user_data)
{
    const crashcam_sentry_hook *hook = (const crashcam_sentry_hook *)user_data;
    char clip[CRASHCAM_PATH_SIZE];
    if (hook->next) {
        event = hook->next(context, event, hint, hook->next_user_data);
    }
    if (crashcam_sentry_report_(hook, context, event, clip)) {
        /* The SDK has already copied the scope's attachments to the hint, and sends those. */
        sentry_value_t attachment = sentry_attachment_from_file(clip);
        sentry_attachment_set_content_type(attachment, "video/mp4");
        sentry_hint_add_attachment(hint, attachment);
    }
    return event;
}
#else
static inline sentry_value_t crashcam_sentry_on_crash(const sentry_ucontext_t *context, sentry_value_t event,
                                                      void *user_data)
{
    const crashcam_sentry_hook *hook = (const crashcam_sentry_hook *)user_data;
    char clip[CRASHCAM_PATH_SIZE];
    if (hook->next) {
        event = hook->next(context, event, hook->next_user_data); /* 0.17 or later? Set CRASHCAM_SENTRY_HINTS=1 */
    }
    if (crashcam_sentry_report_(hook, context, event, clip)) {
        sentry_attachment_set_content_type(sentry_attach_file(clip), "video/mp4");
    }
    return event;
}
#endif

#ifdef __cplusplus
}
#endif

#endif
