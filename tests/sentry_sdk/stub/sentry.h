/* Declares the part of sentry-native that crashcam_sentry.h and sdk_game.c use, so that they compile without
 * the SDK: that of 0.16, or with STUB_HINTS, of 0.17. scripts/check-sentry-sdk holds it to the real header. */
#pragma once

#include <stdint.h>
#ifdef _WIN32
#include <windows.h>
#endif

#ifndef SENTRY_SDK_VERSION
typedef struct sentry_options_s sentry_options_t;
typedef struct sentry_attachment_s sentry_attachment_t;
typedef union {
    uint64_t opaque;
} sentry_value_t;
typedef struct {
#ifdef _WIN32
    EXCEPTION_POINTERS exception_ptrs;
#else
    int signum;
#endif
} sentry_ucontext_t;
typedef enum { SENTRY_USER_CONSENT_GIVEN = 1 } sentry_user_consent_t;
typedef struct sentry_hint_s sentry_hint_t;
typedef struct {
    char bytes[16];
} sentry_uuid_t;
#ifdef STUB_HINTS
typedef sentry_value_t (*sentry_crash_function_t)(const sentry_ucontext_t *, sentry_value_t, sentry_hint_t *,
                                                  void *);
#else
typedef sentry_value_t (*sentry_crash_function_t)(const sentry_ucontext_t *, sentry_value_t, void *);
#endif
#endif

int sentry_init(sentry_options_t *);
int sentry_close(void);
void sentry_set_context(const char *, sentry_value_t);

#ifdef STUB_HINTS
sentry_uuid_t sentry_attach_file(const char *);
sentry_value_t sentry_attachment_from_file(const char *);
void sentry_attachment_set_content_type(sentry_value_t, const char *);
sentry_uuid_t sentry_hint_add_attachment(sentry_hint_t *, sentry_value_t);
#else
sentry_attachment_t *sentry_attach_file(const char *);
void sentry_attachment_set_content_type(sentry_attachment_t *, const char *);
#endif

sentry_options_t *sentry_options_new(void);
const char *sentry_options_get_dsn(const sentry_options_t *);
const char *sentry_options_get_environment(const sentry_options_t *);
const char *sentry_options_get_release(const sentry_options_t *);
int sentry_options_get_require_user_consent(const sentry_options_t *);
void sentry_options_set_auto_session_tracking(sentry_options_t *, int);
void sentry_options_set_database_path(sentry_options_t *, const char *);
void sentry_options_set_dsn(sentry_options_t *, const char *);
void sentry_options_set_on_crash(sentry_options_t *, sentry_crash_function_t, void *);
void sentry_options_set_release(sentry_options_t *, const char *);
void sentry_options_set_require_user_consent(sentry_options_t *, int);
void sentry_options_set_shutdown_timeout(sentry_options_t *, uint64_t);

sentry_user_consent_t sentry_user_consent_get(void);
int sentry_user_consent_is_required(void);
void sentry_user_consent_give(void);
void sentry_user_consent_revoke(void);

sentry_value_t sentry_value_new_null(void);
sentry_value_t sentry_value_new_object(void);
sentry_value_t sentry_value_new_string(const char *);
int sentry_value_is_null(sentry_value_t);
int sentry_value_set_by_key(sentry_value_t, const char *, sentry_value_t);
int sentry_value_decref(sentry_value_t);
