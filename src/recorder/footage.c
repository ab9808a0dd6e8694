/* Takes frames and sound from the channel, encodes them, and queues the packets for the ring. */
#include "recorder/footage.h"

#include "channel/frames.h"
#include "channel/outside.h"
#include "channel/presents.h"
#include "channel/streams.h"
#include "clip/clip.h"
#include "encode/sound.h"
#include "encode/video.h"
#include "mp4/annexb.h"
#include "recorder/encoder_watchdog.h"
#include "recorder/mixer.h"

#include <stdlib.h>

struct footage {
    channel *channel;
    recorder_state *state;
    writer *writer;
    int64_t earliest_ns, earliest_stream_ns;

    video_encoder *video;
    int64_t last_frame_ns;
    uint8_t *picture; /* in AVCC form */
    size_t picture_capacity;

    sound_encoder *sound; /* opened by the first sound */
    bool sound_failed;
    mixer *mixer;          /* opened by the first tapped stream */
    bool game_gives_sound; /* its own mix, which makes the streams needless */
};

static void on_picture(void *user, const uint8_t *data, size_t size, int64_t time_ns, bool keyframe)
{
    footage *f = user;
    size_t needed = annexb_avcc_bound(size);
    if (needed > f->picture_capacity) {
        free(f->picture);
        f->picture = malloc(2 * needed);
        f->picture_capacity = f->picture ? 2 * needed : 0;
    }
    annexb_facts facts;
    size_t length = f->picture ? annexb_to_avcc(data, size, f->picture, &facts) : 0;
    /* An empty record is damage to the cut, which then leaves out the pictures that depend on this one. */
    writer_append(
        f->writer, RING_VIDEO,
        &(ring_record){time_ns, keyframe ? RING_KEYFRAME : 0, (uint32_t)length, length ? f->picture : data});
    channel_count_encoded(f->channel, length);
}

static void on_repeat(void *user, int64_t time_ns)
{
    footage *f = user;
    writer_append(f->writer, RING_VIDEO, &(ring_record){time_ns, RING_REPEAT, 0, ""});
    channel_count_encoded(f->channel, 0);
}

static void on_busy(void *user, int row, bool opening)
{
    (void)user;
    watchdog_busy(row, opening);
}

static void on_chosen(void *user, int row)
{
    footage *f = user;
    char text[64];
    watchdog_chosen(row);
    state_set_encoder(f->state, video_row_name(row));
    text_format(text, sizeof text, "recording with %s", video_row_name(row));
    channel_say(f->channel, CRASHCAM_LOG_INFO, NULL, text);
}

static void on_failed(void *user, int row, bool was_wanted, const char *reason)
{
    footage *f = user;
    problem text;
    problem_set(&text, "the encoder %s %s: %s", video_row_name(row), was_wanted ? "failed" : "is passed over",
                reason);
    if (was_wanted) {
        state_note(f->state, "%s", text.text);
    } else {
        channel_say(f->channel, CRASHCAM_LOG_INFO, NULL, text.text);
    }
}

static void turn_off(footage *f, problem *why)
{
    video_close(f->video);
    f->video = NULL;
    watchdog_chosen(VIDEO_NO_ROW);
    problem_set(why, "recording is off: %s", why->text);
    channel_turn_off(f->channel);
    state_explain_no_video(f->state, why->text, true);
    state_note(f->state, "%s", why->text);
    state_set_encoder(f->state, NULL);
}

static uint32_t games_gpu_vendor(const footage *f)
{
    channel_gpu gpu;
    channel_read_gpu(f->channel, &gpu);
    return gpu.vendor_id;
}

static void open_video(footage *f)
{
    const settings *s = channel_settings(f->channel);
    video_config config = {.width = s->width,
                           .height = s->height,
                           .aspect = {s->pixel_aspect_width, s->pixel_aspect_height},
                           .fps = s->fps,
                           .bitrate_kbps = s->bitrate_kbps,
                           .keyframe_ms = s->keyframe_ms,
                           .choice = s->encoder,
                           .gpu_vendor = games_gpu_vendor(f),
                           .banned_rows = watchdog_banned_rows(),
                           .listener = {f, on_picture, on_busy, on_chosen, on_failed, on_repeat}};
    os_list_gpus(&config.gpus);
    problem why;
    f->video = video_open(&config, &why);
    if (!f->video) {
        turn_off(f, &why);
    }
}

footage *footage_open(channel *c, recorder_state *state, writer *w)
{
    footage *f = calloc(1, sizeof *f);
    if (f) {
        *f = (footage){.channel = c, .state = state, .writer = w};
        f->earliest_ns = channel_started_ns(c);
        frames_resume(c);
        open_video(f);
    }
    return f;
}

void footage_close(footage *f)
{
    if (f) {
        video_close(f->video);
        sound_close(f->sound);
        mixer_destroy(f->mixer);
        free(f->picture);
        free(f);
    }
}

bool footage_take_frame(footage *f, int64_t until_ns)
{
    frame_claim claim;
    int64_t time_ns;
    if (!frames_take(f->channel, until_ns, &claim, &time_ns)) {
        return false;
    }
    /* When another window takes over, frames of the old one can still come off the GPU. */
    if (f->video && time_ns >= f->earliest_ns && time_ns > f->last_frame_ns && time_ns <= os_now_ns() &&
        !channel_frame_is_void(f->channel, time_ns)) {
        problem why;
        f->last_frame_ns = time_ns;
        /* The game's GPU is known only once it has a device, which is often after the encoder was chosen. */
        video_follow_gpu(f->video, games_gpu_vendor(f));
        const uint8_t *nv12 = frames_memory(f->channel, claim.slot);
        uint32_t stride = frames_shape_of(f->channel).stride;
        canvas_keep(state_canvas(f->state), nv12, stride, time_ns);
        if (!video_encode(f->video, nv12, stride, time_ns, &why)) {
            turn_off(f, &why);
        }
    }
    frames_release(f->channel, claim);
    return true;
}

static void on_sound_packet(void *user, const uint8_t *data, size_t size, int64_t time_ns)
{
    footage *f = user;
    writer_append(f->writer, RING_SOUND, &(ring_record){time_ns, 0, (uint32_t)size, data});
}

/* The clip skips all but the start of a stall. The sound of a long one would only push out that of its lead-up. */
static bool is_in_a_stall(const footage *f, int64_t time_ns)
{
    int64_t presented_ns = channel_present_ns(f->channel, channel_presents(f->channel));
    int64_t alive_ns =
        presented_ns > f->last_frame_ns && presented_ns <= os_now_ns() ? presented_ns : f->last_frame_ns;
    return alive_ns && time_ns > alive_ns + CLIP_LONGEST_FRAME_NS + 100 * NS_PER_MS;
}

static void encode_sound(void *user, const sound_block *block)
{
    footage *f = user;
    if (is_in_a_stall(f, block->time_ns) || f->sound_failed) {
        return;
    }
    problem why;
    f->sound = f->sound ? f->sound : sound_open(on_sound_packet, f, &why);
    if (!f->sound || !sound_encode(f->sound, block, &why)) {
        f->sound_failed = !f->sound;
        state_note(f->state, "sound is lost: %s", why.text);
    }
}

static void mix_sound(footage *f, uint32_t stream, const sound_block *block)
{
    problem why = {"no memory for the mixer"};
    f->mixer = f->mixer ? f->mixer : mixer_create(block->time_ns - MIXER_PATIENCE_MS * NS_PER_MS);
    if (!f->mixer || !mixer_add(f->mixer, stream, block, &why)) {
        state_note(f->state, "sound is lost: %s", why.text);
    }
}

static void drop_mixer(footage *f)
{
    mixer_destroy(f->mixer);
    f->mixer = NULL;
}

static void take_block(footage *f, channel_sound *in, size_t bytes)
{
    uint32_t stream = channel_take_stream_number(in);
    size_t frame_bytes = channel_sound_frame_bytes(in->format, in->channels, in->sample_rate);
    bool timely = in->time_ns >= f->earliest_ns && in->time_ns < os_now_ns() + 3 * NS_PER_SECOND;
    if (frame_bytes == 0 || bytes < frame_bytes || !timely) {
        return;
    }
    sound_block block = {in->samples,  in->time_ns,     (uint32_t)(bytes / frame_bytes),
                         in->channels, in->sample_rate, in->format};
    if (stream == 0) {
        f->game_gives_sound = true;
        drop_mixer(f);
        encode_sound(f, &block);
    } else if (!f->game_gives_sound && in->time_ns >= f->earliest_stream_ns) {
        mix_sound(f, stream, &block);
    }
}

void footage_take_sound(footage *f, bool hurry)
{
    channel_sound block;
    size_t bytes;
    for (int count = 0; count < CHANNEL_SOUND_BLOCKS && channel_next_sound(f->channel, hurry, &block, &bytes);
         count++) {
        if (bytes > 0) {
            take_block(f, &block, bytes);
        }
    }
    if (f->mixer) {
        mixer_release(f->mixer, os_now_ns() - (hurry ? 0 : MIXER_PATIENCE_MS * NS_PER_MS), encode_sound, f);
    }
}

void footage_drain(footage *f)
{
    if (f->video) {
        video_drain(f->video);
    }
    if (f->sound) {
        sound_drain(f->sound);
    }
}

void footage_forget_pictures(footage *f)
{
    if (f->video && f->last_frame_ns) {
        video_restart(f->video);
    }
}

void footage_discard(footage *f, int64_t before_ns)
{
    f->earliest_ns = before_ns;
    f->earliest_stream_ns = before_ns + STREAM_BUFFERED_NS;
    footage_forget_pictures(f);
    drop_mixer(f);
    if (f->sound) {
        sound_restart(f->sound);
    }
}
