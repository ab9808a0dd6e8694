/* What a `crashcam` is, for the files of this room. */
#ifndef CRASHCAM_CLIENT_CLIENT_H
#define CRASHCAM_CLIENT_CLIENT_H

#include "capture/pixels/pixels.h"
#include "sink/state.h"
#include "store/consent.h"
#include "store/privacy_file.h"
#include "supervisor/supervisor.h"

struct crashcam {
    sink_state sink;        /* first: see sink_of */
    supervisor *supervisor; /* null when it has joined `crashcam run` */
    pixels_converter *converter;
    char id[CRASHCAM_ID_SIZE];
    crashcam_log_callback log_callback;
    void *log_user_data;
    privacy_file *privacy_file; /* either may be null */
    consent_file *consent_file;
    _Atomic bool has_withdrawn;
    _Atomic uint32_t input_keys[KEY_LIST_WORDS]; /* a key_list */
    struct {
        uint64_t hash;
        int64_t time_ns;
    } recent_exceptions[16]; /* under the channel's lock */
};

/* A channel and a member, and no more: the tests of capture use it to read frames without a recorder. Takes the
 * channel, whatever the result. */
crashcam_result client_attach(channel *c, bool passive, const char *program, crashcam **out);

/* Opens the two files and states the game's first consent (privacy.c). */
void client_open_privacy(crashcam *cam, bool hold, bool is_only_game);
void client_close_privacy(crashcam *cam);

/* ---- The recordings of this process, where a signal handler can find them (registry.c) ---- */

bool registry_add(crashcam *cam);
/* Returns once no signal handler is using `cam`. */
void registry_remove(crashcam *cam);
/* Null unless `cam` is recording in this very process; else a ticket to give back. Async-signal-safe. */
_Atomic uint32_t *registry_borrow(const crashcam *cam);
void registry_give_back(_Atomic uint32_t *ticket);

#endif
