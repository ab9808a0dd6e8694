/* Which encoder runs, when a keyframe is due, and what happens when the encoder lets us down. */
#include "encode/video.h"

#include "encode/steering.h"
#include "os/os.h"

#include <stdlib.h>
#include <string.h>

/* More than the longest interval has at the highest rate, so every keyframe is one that we asked for. */
#define ENDLESS_GOP_FRAMES 3600
#define TRIAL_FRAMES 2
/* A row that gave this many pictures before it failed is worth opening again when no other is left. */
#define PROVEN_PICTURES 30

/* What we know of the row in use. */
typedef struct row_state {
    encoder_row traits; /* the table's, less what it turned out not to do */
    bool on_trial;
    bool ignores_forcing;
    uint64_t pictures;
} row_state;

struct video_encoder {
    video_config config; /* a row that fails is added to its banned_rows */
    char choice[32];
    uint32_t forbidden_rows; /* those that were banned from the start */

    int row;
    row_state state;
    steering steering;
    codec *codec;   /* null after a drain: opening it again waits for a frame, which after a crash never comes */
    problem reason; /* of the latest failure */
    problem last_loss; /* the same with its row's name, if that row had been wanted */

    bool keyframe_needed;  /* nothing can be passed on before one */
    bool keyframe_overdue; /* the codec must be opened again to give one */
    int64_t keyframe_ns;
    uint32_t frames_since_keyframe; /* counting it */
    int64_t delivered_ns;
};

/* ---- Calls into the row, each announced to the watchdog ---- */

static void announce(const video_encoder *e, int row, bool opening)
{
    if (e->config.listener.on_busy) {
        e->config.listener.on_busy(e->config.listener.user, row, opening);
    }
}

/* Drivers finish starting on the first frame, so a trial has the patience of an opening. */
static void enter_row(const video_encoder *e)
{
    announce(e, e->row, e->state.on_trial);
}

static bool leave_row(const video_encoder *e, bool result)
{
    announce(e, VIDEO_NO_ROW, false);
    return result;
}

static uint32_t frames_per_keyframe(const video_config *config)
{
    uint32_t frames = config->fps * config->keyframe_ms / 1000;
    return frames > 0 ? frames : 1;
}

static bool open_codec(video_encoder *e)
{
    uint32_t gop_frames = e->state.ignores_forcing ? frames_per_keyframe(&e->config) : ENDLESS_GOP_FRAMES;
    e->keyframe_needed = true;
    announce(e, e->row, true);
    e->codec = codec_open(&e->state.traits, &e->config, gop_frames, e->steering.aim, &e->reason);
    return leave_row(e, e->codec != NULL);
}

static void close_codec(video_encoder *e)
{
    if (e->codec) {
        enter_row(e);
        codec_close(e->codec);
        e->codec = NULL;
        leave_row(e, true);
    }
}

static void take_packet(video_encoder *e, const codec_packet *packet)
{
    e->state.pictures++;
    if (!e->state.on_trial && !steering_accepts(&e->steering, packet)) {
        e->keyframe_needed = e->keyframe_overdue = true;
        return;
    }
    if (packet->keyframe) {
        e->keyframe_needed = false;
    } else if (packet->keyframe_was_asked) {
        e->state.ignores_forcing = e->keyframe_overdue = true;
    }
    if (!e->state.on_trial && !e->keyframe_needed) {
        e->delivered_ns = packet->time_ns;
        const video_listener *listener = &e->config.listener;
        listener->on_packet(listener->user, packet->data, packet->size, packet->time_ns, packet->keyframe);
    }
}

static bool collect_packets(video_encoder *e)
{
    for (;;) {
        codec_packet packet;
        enter_row(e);
        if (!leave_row(e, codec_receive(e->codec, &packet, &e->reason))) {
            return false;
        }
        if (!packet.data) {
            return true;
        }
        take_packet(e, &packet);
    }
}

/* libavcodec takes no frame after a flush, so this closes the codec. */
static bool drain_and_close(video_encoder *e)
{
    bool drained = true;
    if (codec_holds_frames(e->codec)) {
        enter_row(e);
        drained = leave_row(e, codec_flush(e->codec, &e->reason)) && collect_packets(e);
    }
    close_codec(e);
    return drained;
}

static bool send_frame(video_encoder *e, const picture *frame, int64_t time_ns, bool keyframe)
{
    if (!e->codec && !open_codec(e)) {
        return false;
    }
    enter_row(e);
    if (!leave_row(e, codec_send(e->codec, frame, time_ns, keyframe, e->steering.aim, &e->reason)) ||
        !collect_packets(e)) {
        return false;
    }
    if (codec_holds_memory(e->codec)) {
        e->state.traits.borrows = false;
        return drain_and_close(e);
    }
    return true;
}

/* ---- Keyframes ---- */

static bool keyframe_is_due(const video_encoder *e, int64_t time_ns)
{
    /* Half a frame early, or jitter would put every other keyframe a whole frame late. */
    int64_t interval_ns = e->config.keyframe_ms * NS_PER_MS - NS_PER_SECOND / e->config.fps / 2;
    return time_ns - e->keyframe_ns >= interval_ns;
}

/* A row that ignores our requests counts frames instead, which is right while the game keeps its rate. When it
 * does not, only a codec that was just opened starts with a keyframe. */
static bool encode_with_row(video_encoder *e, const picture *frame, int64_t time_ns)
{
    bool keyframe = keyframe_is_due(e, time_ns);
    bool reopen = e->keyframe_overdue;
    if (e->state.ignores_forcing) {
        uint32_t gop_frames = frames_per_keyframe(&e->config);
        reopen = reopen || (keyframe && e->frames_since_keyframe + 1 < gop_frames);
        keyframe = e->frames_since_keyframe >= gop_frames;
    }
    if (reopen && e->codec && !drain_and_close(e)) {
        return false;
    }
    e->keyframe_overdue = false;
    if (keyframe || !e->codec || e->frames_since_keyframe == 0) {
        keyframe = true;
        e->keyframe_ns = time_ns;
        e->frames_since_keyframe = 0;
    }
    e->frames_since_keyframe++;
    return send_frame(e, frame, time_ns, keyframe);
}

/* ---- One frame ---- */

static picture picture_of(const video_encoder *e, const uint8_t *nv12, uint32_t stride)
{
    return (picture){nv12, (int)e->config.width, (int)e->config.height, (int)stride};
}

/* False if the row has failed. */
static bool give_to_row(video_encoder *e, const picture *frame, int64_t time_ns)
{
    bool keyframe = !e->codec || e->keyframe_needed || e->keyframe_overdue || keyframe_is_due(e, time_ns);
    frame_fate fate = steering_plan(&e->steering, frame, time_ns, keyframe);
    if (fate == FRAME_LEFT_OUT) {
        if (e->config.listener.on_repeat) {
            e->config.listener.on_repeat(e->config.listener.user, time_ns);
        }
        return true;
    }
    e->keyframe_overdue |= fate == FRAME_REOPENS;
    do {
        if (!encode_with_row(e, frame, time_ns)) {
            return false;
        }
    } while (e->keyframe_needed && e->keyframe_overdue && e->delivered_ns < time_ns);
    return true;
}

/* ---- Choosing a row ---- */

/* Both frames are asked to be keyframes, which also shows whether the row obeys. */
static bool encode_trial_frames(video_encoder *e)
{
    size_t size = (size_t)e->config.width * e->config.height * 3 / 2;
    uint8_t *grey = malloc(size);
    if (!grey) {
        return problem_set(&e->reason, "no memory for a trial frame");
    }
    memset(grey, 128, size);
    picture frame = picture_of(e, grey, e->config.width);
    bool worked = true;
    for (int i = 0; worked && i < TRIAL_FRAMES; i++) {
        worked = send_frame(e, &frame, i, true);
    }
    if (worked && e->codec && codec_holds_frames(e->codec)) {
        worked = drain_and_close(e);
    }
    if (!worked) {
        close_codec(e);
    }
    free(grey);
    return worked && (e->state.pictures > 0 || problem_set(&e->reason, "opens, but no trial frame comes out"));
}

/* A row that passes keeps its codec open where it can, since opening one takes a GPU a tenth of a second or more.
 */
static bool try_row(video_encoder *e, int row)
{
    e->row = row;
    e->state = (row_state){.traits = encoder_row_at(row), .on_trial = true};
    e->keyframe_overdue = false;
    steering_start(&e->steering, e->state.traits.steering, &e->config);
    if (!open_codec(e) || !encode_trial_frames(e)) {
        close_codec(e);
        e->row = VIDEO_NO_ROW;
        return false;
    }
    e->state.on_trial = false;
    e->keyframe_needed = true;
    e->frames_since_keyframe = 0;
    if (e->config.listener.on_chosen) {
        e->config.listener.on_chosen(e->config.listener.user, row);
    }
    return true;
}

static void report_failure(video_encoder *e, int row, bool was_wanted)
{
    if (was_wanted) {
        problem_set(&e->last_loss, "%s: %s", video_row_name(row), e->reason.text);
    }
    if (e->config.listener.on_failed) {
        e->config.listener.on_failed(e->config.listener.user, row, was_wanted, e->reason.text);
    }
}

static bool choose_next_row(video_encoder *e)
{
    e->row = VIDEO_NO_ROW;
    for (int row = encoder_best_row(&e->config); row != VIDEO_NO_ROW; row = encoder_best_row(&e->config)) {
        if (try_row(e, row)) {
            return true;
        }
        e->config.banned_rows |= 1u << row;
        report_failure(e, row, strcmp(e->choice, video_row_name(row)) == 0);
    }
    return false;
}

static void replace_row(video_encoder *e)
{
    int failed = e->row;
    bool proven = e->state.pictures >= TRIAL_FRAMES + PROVEN_PICTURES;
    report_failure(e, failed, true);
    close_codec(e);
    e->config.banned_rows |= 1u << failed;
    /* A GPU that was reset, or has slept, fails an open codec, and with a new one works as before. */
    if (!choose_next_row(e) && proven && !try_row(e, failed)) {
        report_failure(e, failed, true);
    }
}

static bool explain_absence(const video_encoder *e, problem *why)
{
    if (e->last_loss.text[0]) {
        return problem_set(why, "no H.264 encoder is left (%s)", e->last_loss.text);
    }
    return problem_set(why, "no %sH.264 encoder works here; `crashcam doctor` says why",
                       strcmp(e->config.choice, "hardware") == 0 ? "hardware " : "");
}

/* ---- The interface ---- */

video_encoder *video_open(const video_config *config, problem *why)
{
    if (!video_check_choice(config->choice, why)) {
        return NULL;
    }
    video_encoder *e = calloc(1, sizeof *e);
    if (!e) {
        problem_set(why, "no memory for the video encoder");
        return NULL;
    }
    e->config = *config;
    text_copy(e->choice, sizeof e->choice, config->choice);
    e->config.choice = e->choice;
    e->forbidden_rows = config->banned_rows;
    e->delivered_ns = INT64_MIN;
    if (!choose_next_row(e)) {
        explain_absence(e, why);
        free(e);
        return NULL;
    }
    return e;
}

void video_close(video_encoder *e)
{
    if (e) {
        close_codec(e);
        steering_forget(&e->steering);
        free(e);
    }
}

bool video_encode(video_encoder *e, const uint8_t *nv12, uint32_t stride, int64_t time_ns, problem *why)
{
    picture frame = picture_of(e, nv12, stride);
    while (e->row != VIDEO_NO_ROW) {
        /* A row that failed may have got it out first. */
        if (e->delivered_ns >= time_ns || give_to_row(e, &frame, time_ns)) {
            return true;
        }
        replace_row(e);
    }
    return explain_absence(e, why);
}

void video_drain(video_encoder *e)
{
    /* The cut must not wait for another row to open. If this one is broken, the next frame will show it. */
    if (e->codec && codec_holds_frames(e->codec) && !drain_and_close(e)) {
        report_failure(e, e->row, true);
    }
}

void video_restart(video_encoder *e)
{
    close_codec(e);
    steering_forget(&e->steering);
    e->delivered_ns = INT64_MIN;
}

/* The rows that have another device to try first once the game's GPU is of this vendor. */
static uint32_t rows_that_move(const video_config *config, uint32_t gpu_vendor)
{
    video_config later = *config;
    later.gpu_vendor = gpu_vendor;
    uint32_t moving = 0;
    for (int i = 0; i < video_row_count(); i++) {
        encoder_row row = encoder_row_at(i);
        const char *before = encoder_devices_of(&row, config).names[0];
        const char *after = encoder_devices_of(&row, &later).names[0];
        moving |= (uint32_t)(before && after && strcmp(before, after) != 0) << i;
    }
    return moving;
}

void video_follow_gpu(video_encoder *e, uint32_t gpu_vendor)
{
    if (!gpu_vendor || gpu_vendor == e->config.gpu_vendor) {
        return;
    }
    uint32_t moving = rows_that_move(&e->config, gpu_vendor);
    e->config.gpu_vendor = gpu_vendor;
    /* A row that failed on the display's GPU may yet work on the game's. */
    e->config.banned_rows &= ~moving | e->forbidden_rows;
    int best = encoder_best_row(&e->config);
    if (best != VIDEO_NO_ROW && (best != e->row || moving >> best & 1)) {
        video_drain(e);
        close_codec(e);
        choose_next_row(e);
    }
}

bool video_probe(int row, problem *why)
{
    video_encoder e = {.config = {.width = 1280,
                                  .height = 720,
                                  .fps = 30,
                                  .bitrate_kbps = 2000,
                                  .keyframe_ms = 1000,
                                  .choice = "hardware"}};
    if (encoder_row_at(row).device_type != AV_HWDEVICE_TYPE_NONE) {
        os_list_gpus(&e.config.gpus);
    }
    bool works = try_row(&e, row);
    close_codec(&e);
    return works || problem_set(why, "%s", e.reason.text);
}
