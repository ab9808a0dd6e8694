/* The H.264 encoders that we know, best first, and what each needs to be told.
 * The settings that all share (no B-frames, the bitrate, the colour space) are in codec.c. */
#include "encode/table.h"

#include <libavcodec/avcodec.h>
#include <string.h>

enum { VENDOR_AMD = 0x1002, VENDOR_NVIDIA = 0x10de, VENDOR_INTEL = 0x8086 };

/* Finer than this nobody sees a difference, and a still picture would go on taking bits. */
#define FINEST_QP "16"

static const encoder_option nvenc_options[] = {
    {"preset", "p3"},
    {"tune", "ll"},
    {"profile", "high"},
    {"coder", "cabac"},
    {"rc", "vbr"},
    {"qmin", FINEST_QP},
    {"qmax", "51"}, /* or it starts at qmin */
    {"zerolatency", "1"},
    {"delay", "0"},      /* or it holds two frames */
    {"forced-idr", "1"}, /* or a forced keyframe is an I-frame, where no clip can start */
    {0},
};

static const encoder_option amf_options[] = {
    {"usage", "ultralowlatency"},
    {"quality", "speed"},
    {"profile", "high"},
    {"coder", "cabac"},
    {"rc", "vbr_peak"},
    {"qmin", FINEST_QP},
    {"frame_skipping", "0"},
    {"bf", "0"}, /* it has its own, beside the context's */
    {"intra_refresh_mb", "0"},
    {"flags", "+low_delay"},
    {"forced_idr", "1"}, /* FFmpeg 7.1 lacks it, and ignores a forced keyframe */
    {0},
};

static const encoder_option qsv_options[] = {
    {"preset", "veryfast"}, {"profile", "high"},
    {"async_depth", "1"}, /* or it holds three frames */
    {"forced_idr", "1"},    {0},
};

/* The profile and the kind of rate control are left to libavcodec, which asks the driver what it has. */
static const encoder_option vaapi_options[] = {
    {"async_depth", "1"},
    {0},
};

/* Not low_delay: libavcodec hands a packet over only with the next frame, however soon it is ready. */
static const encoder_option videotoolbox_options[] = {
    {"profile", "high"}, {"coder", "cabac"}, {"realtime", "1"}, {"allow_sw", "0"}, {0},
};

static const encoder_option mf_options[] = {
    {"hw_encoding", "1"},
    {"rate_control", "pc_vbr"},
    {"scenario", "camera_record"}, /* in which it drops no frames */
    {"profile", "100"},            /* High; or it is Baseline, which has no CABAC */
    {"flags", "+low_delay"},
    {0},
};

/* `superfast`, less what takes time and gains little in a game. With qcomp 1, "crf" is a quantiser.
 */
static const encoder_option x264_options[] = {
    {"preset", "superfast"},
    {"tune", "zerolatency"},
    {"forced-idr", "1"},
    {"x264-params", "partitions=none:aq-mode=0:weightp=0:scenecut=0:qcomp=1"},
    {0},
};

static const encoder_option openh264_options[] = {
    {"rc_mode", "bitrate"}, {"allow_skip_frames", "0"}, /* the frame that it skips could be the last */
    {"profile", "high"},    {"coder", "cabac"},         {0},
};

/* Without a device NVENC makes a CUDA context, which takes 100 MiB or more of the game's video memory, and AMF
 * takes the first adapter, whoever made it. */
static const encoder_row rows[] = {
    {.name = "h264_nvenc",
     .options = nvenc_options,
     .vendors = {VENDOR_NVIDIA},
     .format = AV_PIX_FMT_NV12,
     .device_type = AV_HWDEVICE_TYPE_D3D11VA,
     .borrows = true},
    {.name = "h264_amf",
     .options = amf_options,
     .vendors = {VENDOR_AMD},
     .format = AV_PIX_FMT_NV12,
     .device_type = AV_HWDEVICE_TYPE_D3D11VA,
     .borrows = true,
     .untagged = true},
    {.name = "h264_qsv", .options = qsv_options, .vendors = {VENDOR_INTEL}, .format = AV_PIX_FMT_NV12},
    {.name = "h264_vaapi",
     .options = vaapi_options,
     .vendors = {VENDOR_AMD, VENDOR_INTEL},
     .format = AV_PIX_FMT_VAAPI,
     .device_type = AV_HWDEVICE_TYPE_VAAPI,
     .uploads = true},
    {.name = "h264_videotoolbox", .options = videotoolbox_options, .format = AV_PIX_FMT_NV12},
    {.name = "h264_mf", .options = mf_options, .format = AV_PIX_FMT_NV12, .untagged = true},
    {.name = "libx264",
     .options = x264_options,
     .format = AV_PIX_FMT_NV12,
     .steering = STEER_QP_EACH_FRAME,
     .software = true,
     .borrows = true},
    {.name = "libopenh264",
     .options = openh264_options,
     .format = AV_PIX_FMT_YUV420P,
     .steering = STEER_QP_AT_OPENING,
     .software = true},
};

static bool is_in_the_table(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (strcmp(name, rows[i].name) == 0) {
            return true;
        }
    }
    return false;
}

/* Null past the last. */
static const char *name_of(int row)
{
    if (row < video_row_count()) {
        return row < 0 ? NULL : rows[row].name;
    }
    int next = video_row_count();
    void *iteration = NULL;
    for (const AVCodec *codec; next < VIDEO_MOST_ROWS && (codec = av_codec_iterate(&iteration)) != NULL;) {
        if (codec->id == AV_CODEC_ID_H264 && av_codec_is_encoder(codec) && !is_in_the_table(codec->name) &&
            next++ == row) {
            return codec->name;
        }
    }
    return NULL;
}

encoder_row encoder_row_at(int row)
{
    static const encoder_option no_options[] = {{0}};
    return row < video_row_count()
               ? rows[row]
               : (encoder_row){
                     .name = name_of(row), .options = no_options, .format = AV_PIX_FMT_YUV420P, .untagged = true};
}

int video_row_count(void)
{
    return (int)COUNT_OF(rows);
}

const char *video_row_name(int row)
{
    return name_of(row) ? name_of(row) : "none";
}

bool video_row_is_software(int row)
{
    return row >= 0 && row < video_row_count() && rows[row].software;
}

bool video_has_software(void)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (rows[i].software && avcodec_find_encoder_by_name(rows[i].name)) {
            return true;
        }
    }
    return false;
}

bool video_check_choice(const char *choice, problem *why)
{
    char names[256] = "auto, hardware, software";
    bool known = strcmp(choice, "auto") == 0 || strcmp(choice, "hardware") == 0 || strcmp(choice, "software") == 0;
    for (int row = 0; name_of(row); row++) {
        size_t length = strlen(names);
        text_format(names + length, sizeof names - length, ", %s", name_of(row));
        known = known || strcmp(choice, name_of(row)) == 0;
    }
    return known || problem_set(why, "the encoder \"%.100s\" is not known: choose from %s", choice, names);
}

/* ---- Which row, on which GPU ---- */

/* The game's GPU and the display's are awake. Waking another costs a laptop more than encoding in software does.
 */
typedef enum rank { RANK_NAMED, RANK_GAMES_GPU, RANK_DISPLAYS_GPU, RANK_ANY, RANK_OTHER_GPU, RANK_NEVER } rank;

static bool runs_on(const encoder_row *row, uint32_t vendor)
{
    return vendor && (row->vendors[0] == vendor || row->vendors[1] == vendor);
}

static rank rank_by_gpu(const encoder_row *row, const video_config *config)
{
    uint32_t displays_vendor = config->gpus.count ? config->gpus.items[0].vendor : 0;
    if (!row->vendors[0] || (!config->gpu_vendor && !displays_vendor)) {
        return RANK_ANY;
    }
    return runs_on(row, config->gpu_vendor) ? RANK_GAMES_GPU
           : runs_on(row, displays_vendor)  ? RANK_DISPLAYS_GPU
                                            : RANK_OTHER_GPU;
}

static rank rank_of(int index, const video_config *config)
{
    encoder_row row = encoder_row_at(index);
    if ((config->banned_rows >> index & 1) ||
        strcmp(config->choice, row.software ? "hardware" : "software") == 0) {
        return RANK_NEVER;
    }
    if (strcmp(config->choice, row.name) == 0) {
        return RANK_NAMED;
    }
    return index < video_row_count() ? rank_by_gpu(&row, config) : RANK_NEVER;
}

int encoder_best_row(const video_config *config)
{
    int best = VIDEO_NO_ROW;
    rank best_rank = RANK_NEVER;
    for (int row = 0; name_of(row); row++) {
        if (rank_of(row, config) < best_rank) {
            best_rank = rank_of(row, config);
            best = row;
        }
    }
    return best;
}

void video_list_rows(const os_gpus *gpus, int ordered[VIDEO_MOST_ROWS])
{
    video_config config = {.choice = "auto", .gpus = *gpus};
    for (int row; (row = encoder_best_row(&config)) != VIDEO_NO_ROW; config.banned_rows |= 1u << row) {
        *ordered++ = row;
    }
}

static void add_devices(encoder_devices *devices, const encoder_row *row, const video_config *config, rank wanted)
{
    static const enum AVHWDeviceType types[] = {
        [OS_GPU_DRM] = AV_HWDEVICE_TYPE_VAAPI, [OS_GPU_DXGI] = AV_HWDEVICE_TYPE_D3D11VA};
    for (uint32_t i = 0; i < config->gpus.count; i++) {
        const os_gpu *gpu = &config->gpus.items[i];
        rank its = gpu->vendor == config->gpu_vendor ? RANK_GAMES_GPU
                   : i == 0                          ? RANK_DISPLAYS_GPU
                                                     : RANK_OTHER_GPU;
        if (its == wanted && types[gpu->kind] == row->device_type && runs_on(row, gpu->vendor)) {
            devices->names[devices->count++] = gpu->device;
        }
    }
}

encoder_devices encoder_devices_of(const encoder_row *row, const video_config *config)
{
    /* For a sandbox that hides the list, or a GPU of another make. A name also keeps libva from the X server. */
    static const encoder_devices first_nodes = {
        {"/dev/dri/renderD128", "/dev/dri/renderD129", "/dev/dri/renderD130", "/dev/dri/renderD131"}, 4};
    encoder_devices devices = {0};
    add_devices(&devices, row, config, RANK_GAMES_GPU);
    add_devices(&devices, row, config, RANK_DISPLAYS_GPU);
    /* Whoever rules out software has chosen to wake a GPU. */
    if (devices.count == 0 || strcmp(config->choice, "auto") != 0) {
        add_devices(&devices, row, config, RANK_OTHER_GPU);
    }
    return devices.count == 0 && row->uploads ? first_nodes : devices;
}
