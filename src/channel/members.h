/* The table of the processes that take part in a recording. The recorder frees a place when its process ends. */
#ifndef CRASHCAM_CHANNEL_MEMBERS_H
#define CRASHCAM_CHANNEL_MEMBERS_H

#include "channel/channel.h"

enum { CHANNEL_MEMBERS = 16 };

typedef enum member_state {
    MEMBER_FREE,
    MEMBER_JOINING,
    MEMBER_JOINED,
    MEMBER_LEFT,    /* called crashcam_stop */
    MEMBER_EXITING, /* called exit without it */
    MEMBER_REPORTED /* its crash has a report already */
} member_state;

typedef enum member_role {
    MEMBER_GAME, /* calls the library itself */
    MEMBER_HOOK,
    MEMBER_CHILD, /* the process that `run` started, whatever it is */
    MEMBER_WINDOW /* its window is read from outside, by a helper that has joined in its name */
} member_role;

typedef struct member_identity {
    os_process process;
    uint32_t role;
    uint32_t image; /* os_image_mark(), filled in by channel_join */
    char program[128];
} member_identity;

/* The member's number, or CHANNEL_MEMBERS if there is no room. */
uint32_t channel_join(channel *c, const member_identity *joiner);
/* MEMBER_FREE if the place is empty or broken. */
member_state channel_read_member(const channel *c, uint32_t member, member_identity *identity);
/* Only from MEMBER_JOINED. */
void channel_leave(channel *c, uint32_t member, member_state state);
/* Whether a member still has a claim to the picture. */
bool channel_member_is_joined(const channel *c, uint32_t member);
void channel_set_member_state(channel *c, uint32_t member, member_state state);

/* As crashcam_note_fault. Async-signal-safe. */
void channel_note_fault(channel *c, uint32_t member, uint32_t signal_or_exception);
/* 0 if none was noted. */
uint32_t channel_member_fault(const channel *c, uint32_t member);
/* Whether it has called crashcam_report_crash. */
bool channel_member_crashed(const channel *c, uint32_t member);

#endif
