/* An exception of a script or a managed language, on its way to the report that was asked for with it. */
#ifndef CRASHCAM_CHANNEL_EXCEPTIONS_H
#define CRASHCAM_CHANNEL_EXCEPTIONS_H

#include "channel/channel.h"

typedef struct channel_frame {
    char function[256], file[124]; /* empty: unknown */
    uint32_t line;
} channel_frame;

/* About 50 KB: keep it off the stack. Only the frames in use cross the channel. */
typedef struct channel_exception {
    uint64_t thread;
    uint32_t frame_count, dropped_frames;
    char type[256], message[2048], thread_name[64];
    channel_frame frames[CRASHCAM_MAX_EXCEPTION_FRAMES];
} channel_exception;

/* False if that call had none. Every text is terminated. */
bool channel_exception_at_save(const channel *c, uint32_t ticket, channel_exception *out);
bool channel_exception_at_crash(const channel *c, uint32_t pid, channel_exception *out);

#endif
