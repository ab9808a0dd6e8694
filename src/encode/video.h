/* H.264 through the first encoder of the table that really works, and through the next when that one fails.
 * One thread at a time. */
#ifndef CRASHCAM_ENCODE_VIDEO_H
#define CRASHCAM_ENCODE_VIDEO_H

#include "mp4/aspect.h"
#include "os/gpus.h"
#include "os/text.h"

#include <stdint.h>

/* Rows of the table are numbered from 0, in a fixed order. The numbers after video_row_count() are libavcodec's
 * other H.264 encoders, which are used only by name. */
#define VIDEO_MOST_ROWS 31
#define VIDEO_NO_ROW (-1)

typedef struct video_listener {
    void *user;
    /* One picture in Annex B form, in the order submitted. A keyframe is an IDR with its SPS and PPS. */
    void (*on_packet)(void *user, const uint8_t *data, size_t size, int64_t time_ns, bool keyframe);
    /* Before each stretch of calls into a row's code, and with VIDEO_NO_ROW after it, so that a watchdog knows
     * whom to blame for a stall or a fault. on_packet is called outside such a stretch. */
    void (*on_busy)(void *user, int row, bool opening);
    /* This row is in use from now on. */
    void (*on_chosen)(void *user, int row);
    /* This row was passed over. `was_wanted` if it had been in use, or was asked for by name. */
    void (*on_failed)(void *user, int row, bool was_wanted, const char *reason);
    /* In place of on_packet, for a frame that is left out because it is the same as the last packet's. */
    void (*on_repeat)(void *user, int64_t time_ns);
} video_listener;

typedef struct video_config {
    uint32_t width, height, fps, bitrate_kbps, keyframe_ms;
    const char *choice;   /* "auto", "hardware", "software", or a name, after which "auto" is the fallback */
    uint32_t gpu_vendor;  /* the PCI id of the game's GPU, whose encoder goes first, or 0 */
    os_gpus gpus;         /* the machine's */
    uint32_t banned_rows; /* a bit for each row that must not be tried */
    pixel_aspect aspect;
    video_listener listener;
} video_config;

typedef struct video_encoder video_encoder;

/* Null if no row gives a trial frame. */
video_encoder *video_open(const video_config *config, problem *why);
void video_close(video_encoder *encoder); /* accepts null */

/* Encodes NV12: `height` rows of luma, then the chroma rows, `stride` apart. Times rise. `nv12` is not read
 * after the call. A frame that a failing row loses goes to the next row. False once no row is left. */
bool video_encode(video_encoder *encoder, const uint8_t *nv12, uint32_t stride, int64_t time_ns, problem *why);
/* Gets out every frame that the encoder still holds; encoding can go on afterwards. Free if it holds none. */
void video_drain(video_encoder *encoder);
/* Forgets every frame so far: nothing held comes out, and the next frame is a keyframe. */
void video_restart(video_encoder *encoder);

/* The game's GPU is often known only after video_open. Moves to a row or a device that this makes better.
 * Free otherwise, so it can be called for every frame. */
void video_follow_gpu(video_encoder *encoder, uint32_t gpu_vendor);

int video_row_count(void);
const char *video_row_name(int row);
bool video_row_is_software(int row);
/* Whether this build of FFmpeg has one of the software rows. */
bool video_has_software(void);
/* Whether `choice` is one of the three words or an H.264 encoder that we can use. */
bool video_check_choice(const char *choice, problem *why);
/* The table's rows in the order that "auto" tries them while the game's GPU is unknown. */
void video_list_rows(const os_gpus *gpus, int rows[VIDEO_MOST_ROWS]);
/* For `doctor`: opens the row and encodes a trial frame. */
bool video_probe(int row, problem *why);

#endif
