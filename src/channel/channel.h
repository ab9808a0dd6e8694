/* The shared memory between the game and the recorder, as one process sees it. Every size and address here comes
 * from settings that were checked once and copied, never from the memory itself. */
#ifndef CRASHCAM_CHANNEL_CHANNEL_H
#define CRASHCAM_CHANNEL_CHANNEL_H

#include "channel/layout.h"
#include "os/text.h"

typedef struct channel {
    os_shared *memory;
    channel_layout *shared;
    channel_origin origin;
    uint32_t stride; /* of a frame's rows */
    uint32_t slot_count;
    size_t slot_bytes;
    size_t slots_offset;
    queue marks, output, sound, messages, ends;
} channel;

channel *channel_create(const settings *s, problem *why);
channel *channel_open(const char *name, problem *why);
void channel_close(channel *c); /* accepts null */

typedef struct channel_key {
    uint32_t turn;
    int64_t since_ns;
} channel_key;

/* Makes the caller the one writer of the game's boards and tables. Nobody does more than copy under it, and one
 * who keeps it is taken for dead, so it is bounded even on a scribbled channel. */
channel_key channel_lock(channel *c);
/* For the render thread. `key` starts zeroed, and is kept between tries to time the holder. */
bool channel_try_lock(channel *c, channel_key *key);
void channel_unlock(channel *c, channel_key key);

/* Wakes the recorder's encoding thread. */
void channel_wake(channel *c);

/* For the owner's log callback. `folder` may be null. */
void channel_say(channel *c, uint32_t level, const char *folder, const char *text);
bool channel_next_message(queue_reader *reader, channel_message *message);
/* One line. A report is named by its clip's path under `directory`, or by its folder's if the level is not info.
 */
void channel_spell_message(const channel_message *message, const char *directory, char *out, size_t size);

/* A mark or a line of output. `text` need not be terminated or valid. */
void channel_push_mark(channel *c, queue q, int64_t time_ns, const char *category, const char *text,
                       size_t length);

/* The bytes of one sample in every channel; 0 if any of the three is out of range. */
size_t channel_sound_frame_bytes(uint32_t format, uint32_t channels, uint32_t sample_rate);

/* False, with a zeroed `status` in the starting state, if there is none that is whole. */
bool channel_read_status(const channel *c, channel_status *status);
bool channel_read_gpu(const channel *c, channel_gpu *gpu);
bool channel_read_game_error(const channel *c, channel_error *error);
/* False, with a holder that is nobody, if there is none. */
bool channel_read_followed(const channel *c, followed_window *holder);
/* Whether a pause covers the present with this number. A broken word counts as a pause. */
bool channel_is_paused(const channel *c, uint64_t present);

/* ---- Members: the processes that take part (members.c) ---- */

/* The member's number, or CHANNEL_MEMBERS if there is no room. */
uint32_t channel_join(channel *c, const member_identity *identity);
/* MEMBER_FREE if the place is empty or broken. */
member_state channel_read_member(const channel *c, uint32_t member, member_identity *identity);
/* Only from MEMBER_JOINED. */
void channel_leave(channel *c, uint32_t member, member_state state);
/* Whether a member still has a claim to the picture. */
bool channel_member_is_joined(const channel *c, uint32_t member);
void channel_set_member_state(channel *c, uint32_t member, member_state state);

/* ---- Asking for a report (requests.c); all async-signal-safe ---- */

/* These give CRASHCAM_OK at once for a timeout of 0. `path` may be null. */
crashcam_result channel_save(channel *c, uint32_t timeout_ms, char *path, size_t path_size);
crashcam_result channel_report_crash(channel *c, uint32_t member, uint32_t timeout_ms, char *path,
                                     size_t path_size);

/* The CRASHCAM_STATE_* that the stats show. */
uint32_t channel_state(const channel *c, const channel_status *status, int64_t now_ns);

#endif
