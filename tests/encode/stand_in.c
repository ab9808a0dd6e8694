/* Stands between the recorder and libavcodec, in place of hardware encoders and of their faults. Linked into a
 * unit test, or preloaded. STAND_IN_<row>, as in STAND_IN_h264_nvenc=hold,fail:100, makes that row exist, with
 * x264 behind it. Without its variable libx264 is itself, and any other row is absent. Frames count from 1 in each
 * process, trial frames included.
 *
 *   works         nothing odd                      hold       keeps two frames until more come, or a flush
 *   unopenable    fails to open                    deaf       ignores a forced keyframe
 *   stuck         never returns from opening       bare       has its SPS and PPS only in the extradata
 *   mute:N        gives nothing from frame N on    untagged   leaves the colour space out of the SPS
 *   fail:N        refuses frame N and all later    clingy     keeps a reference to the last frame
 *   hiccup:N      refuses frame N alone            skip:N     silently drops frame N
 *   hang:N        never returns from frame N       slow:MS    takes that long over each frame
 *   crash:N       faults at frame N                spend:PC   spends that percentage of the bitrate
 *   needs_device  opens only if given a device     bright     encodes every picture too light */
#include <libavcodec/avcodec.h>
#include <libavutil/hwcontext.h>
#include <libavutil/opt.h>

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

/* The recorder has one video encoder open at a time. */
static char behaviour[128];
static char row_name[64];
static long frames;
static AVFrame *clung_to;

/* 0 if the word is absent, else its number, or 1 if it has none. */
static long trait(const char *word)
{
    const char *found = strstr(behaviour, word);
    if (!found) {
        return 0;
    }
    found += strlen(word);
    return *found == ':' ? atol(found + 1) : 1;
}

static bool has_reached(const char *word)
{
    return trait(word) && frames >= trait(word);
}

static bool is_ours(const AVCodecContext *codec)
{
    return behaviour[0] && codec && codec->codec_id == AV_CODEC_ID_H264 && av_codec_is_encoder(codec->codec);
}

static _Noreturn void never_return(void)
{
    for (;;) {
        pause();
    }
}

const AVCodec *avcodec_find_encoder_by_name(const char *name)
{
    if (!strstr(name, "264")) {
        return REAL(avcodec_find_encoder_by_name)(name);
    }
    char variable[80];
    snprintf(variable, sizeof variable, "STAND_IN_%s", name);
    const char *wanted = getenv(variable);
    wanted = wanted ? wanted : "";
    if (strcmp(row_name, name) != 0 || strcmp(behaviour, wanted) != 0) {
        frames = 0;
    }
    if (!wanted[0] && strcmp(name, "libx264") != 0) {
        return NULL;
    }
    snprintf(row_name, sizeof row_name, "%s", name);
    snprintf(behaviour, sizeof behaviour, "%s", wanted);
    return REAL(avcodec_find_encoder_by_name)("libx264");
}

/* Another row's options mean nothing to x264. libavcodec sets its defaults without the flag. */
int av_opt_set(void *object, const char *name, const char *value, int flags)
{
    bool foreign =
        flags == AV_OPT_SEARCH_CHILDREN && *(const AVClass **)object == avcodec_get_class() && is_ours(object);
    return foreign ? 0 : REAL(av_opt_set)(object, name, value, flags);
}

static void adopt_traits(AVCodecContext *codec)
{
    if (codec->hw_frames_ctx) {
        codec->pix_fmt = ((AVHWFramesContext *)codec->hw_frames_ctx->data)->format = AV_PIX_FMT_NV12;
    }
    if (trait("hold")) {
        codec->thread_type = FF_THREAD_FRAME;
        codec->thread_count = 3;
    }
    if (trait("bare")) {
        codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    }
    if (trait("untagged")) {
        codec->colorspace = AVCOL_SPC_UNSPECIFIED;
        codec->color_primaries = AVCOL_PRI_UNSPECIFIED;
        codec->color_trc = AVCOL_TRC_UNSPECIFIED;
    }
    if (trait("spend")) {
        codec->bit_rate = codec->rc_max_rate = codec->rc_max_rate * trait("spend") / 100;
    }
}

int avcodec_open2(AVCodecContext *codec, const AVCodec *encoder, AVDictionary **options)
{
    if (!is_ours(codec)) {
        return REAL(avcodec_open2)(codec, encoder, options);
    }
    if (trait("stuck")) {
        never_return();
    }
    if (trait("unopenable") || (trait("needs_device") && !codec->hw_device_ctx)) {
        av_log(codec, AV_LOG_ERROR, "The driver is too old.\n");
        return AVERROR_EXTERNAL;
    }
    av_buffer_unref(&codec->hw_device_ctx);
    adopt_traits(codec);
    /* High profile, like the hardware: its SPS and PPS differ from those of the row that takes over. */
    AVDictionary *own = NULL;
    av_dict_parse_string(&own, "preset=ultrafast tune=zerolatency forced-idr=1 x264-params=8x8dct=1", "=", " ", 0);
    int result = REAL(avcodec_open2)(codec, encoder, &own);
    av_dict_free(&own);
    return result;
}

void avcodec_free_context(AVCodecContext **codec)
{
    if (is_ours(*codec)) {
        av_frame_free(&clung_to);
    }
    REAL(avcodec_free_context)(codec);
}

int avcodec_send_frame(AVCodecContext *codec, const AVFrame *frame)
{
    if (!is_ours(codec) || !frame) {
        return REAL(avcodec_send_frame)(codec, frame);
    }
    frames++;
    if (has_reached("hang")) {
        never_return();
    }
    if (has_reached("crash")) {
        raise(SIGSEGV);
    }
    if (has_reached("fail") || frames == trait("hiccup")) {
        av_log(codec, AV_LOG_ERROR, "The device was lost.\n");
        return AVERROR_EXTERNAL;
    }
    if (has_reached("mute") || frames == trait("skip")) {
        return 0;
    }
    usleep((useconds_t)trait("slow") * 1000);
    av_frame_free(&clung_to);
    clung_to = av_frame_clone(frame);
    if (trait("bright") && av_frame_make_writable(clung_to) == 0) {
        for (int i = 0; i < clung_to->linesize[0] * clung_to->height; i++) {
            clung_to->data[0][i] = av_clip_uint8(clung_to->data[0][i] + 16);
        }
    }
    if (trait("deaf")) {
        clung_to->pict_type = AV_PICTURE_TYPE_NONE;
    }
    int result = REAL(avcodec_send_frame)(codec, clung_to);
    if (!trait("clingy")) {
        av_frame_free(&clung_to);
    }
    return result;
}

/* ---- A GPU's frames, in plain memory. Of its two GPUs, only the second can encode. ---- */

/* Every device that was asked for, in order. */
char stand_in_devices[512];

/* The machine's real GPUs would change the order of the rows. */
int open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & (O_CREAT | O_TMPFILE) ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    if (strstr(path, "/sys/class/drm/") == path) {
        errno = ENOENT;
        return -1;
    }
    return openat(AT_FDCWD, path, flags, mode);
}

int av_hwdevice_ctx_create(AVBufferRef **device, enum AVHWDeviceType type, const char *name, AVDictionary *options,
                           int flags)
{
    (void)options;
    (void)flags;
    size_t length = strlen(stand_in_devices);
    snprintf(stand_in_devices + length, sizeof stand_in_devices - length, "%s %s;",
             type == AV_HWDEVICE_TYPE_VAAPI     ? "vaapi"
             : type == AV_HWDEVICE_TYPE_D3D11VA ? "d3d11va"
                                                : "other",
             name);
    if (strcmp(name, type == AV_HWDEVICE_TYPE_VAAPI ? "/dev/dri/renderD129" : "1") != 0) {
        return AVERROR(ENODEV);
    }
    *device = av_buffer_allocz(1);
    return 0;
}

AVBufferRef *av_hwframe_ctx_alloc(AVBufferRef *device)
{
    (void)device;
    return av_buffer_allocz(sizeof(AVHWFramesContext));
}

int av_hwframe_ctx_init(AVBufferRef *pool)
{
    return ((AVHWFramesContext *)pool->data)->format == AV_PIX_FMT_VAAPI ? 0 : AVERROR(EINVAL);
}

int av_hwframe_get_buffer(AVBufferRef *pool, AVFrame *frame, int flags)
{
    const AVHWFramesContext *shape = (AVHWFramesContext *)pool->data;
    frame->format = shape->sw_format;
    frame->width = shape->width;
    frame->height = shape->height;
    return av_frame_get_buffer(frame, flags);
}

int av_hwframe_transfer_data(AVFrame *to, const AVFrame *from, int flags)
{
    (void)flags;
    return av_frame_copy(to, from);
}
