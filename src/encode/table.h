/* The H.264 encoders that we know, best first, and what each needs to be told. */
#ifndef CRASHCAM_ENCODE_TABLE_H
#define CRASHCAM_ENCODE_TABLE_H

#include "encode/video.h"

#include <libavutil/hwcontext.h>
#include <libavutil/pixfmt.h>

typedef struct encoder_option {
    const char *name, *value;
} encoder_option;

/* How an encoder is kept to the bitrate. Left to itself, each counts frames and not time. */
typedef enum steering_kind {
    STEER_PACE,          /* its own rate control, opened with the game's real frame rate */
    STEER_QP_EACH_FRAME, /* ours, through the option "crf", with its own buffer as a guard */
    STEER_QP_AT_OPENING  /* ours; libavcodec can tell it nothing once it is open */
} steering_kind;

/* x264 makes a keyframe this much finer than the frames before it. */
#define X264_KEYFRAME_BONUS_QP 3

typedef struct encoder_row {
    const char *name;
    const encoder_option *options;   /* ends with a null name */
    uint32_t vendors[2];             /* PCI ids of the GPUs that it runs on; none if it runs on any */
    enum AVPixelFormat format;       /* NV12, YUV420P, or the format of the frames of `device_type` */
    enum AVHWDeviceType device_type; /* by which it is told its GPU, on the system that has such devices */
    steering_kind steering;
    bool software;
    bool uploads;  /* it takes only frames of its device */
    bool borrows;  /* it is done with a frame's memory when the call returns, so it needs no copy */
    bool untagged; /* some versions leave the colour space out of the SPS */
} encoder_row;

encoder_row encoder_row_at(int row);

/* The row to try first of those that `config` allows, or VIDEO_NO_ROW. */
int encoder_best_row(const video_config *config);

typedef struct encoder_devices {
    const char *names[OS_MAX_GPUS]; /* for av_hwdevice_ctx_create; they last as long as the config */
    uint32_t count;                 /* 0: the row finds a GPU by itself */
} encoder_devices;

/* The devices on which to try the row, best first. */
encoder_devices encoder_devices_of(const encoder_row *row, const video_config *config);

#endif
