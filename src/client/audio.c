/* Takes sound from a real-time callback: no lock, no allocation, no system call. */
#include "client/client.h"

#include "channel/sound.h"
#include "channel/status.h"

#include <string.h>

enum { FIRST_AUDIO_SIZE = offsetof(crashcam_audio, format) + sizeof(uint32_t), MOST_LATENCY_US = 1000000 };

crashcam_result crashcam_submit_audio(crashcam *cam, const crashcam_audio *given)
{
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    crashcam_audio audio;
    crashcam_result result = sink_read_struct(&audio, sizeof audio, FIRST_AUDIO_SIZE, given);
    if (result != CRASHCAM_OK) {
        return result;
    }
    uint32_t channels = audio.channels ? audio.channels : 2;
    uint32_t rate = audio.sample_rate ? audio.sample_rate : 48000;
    size_t frame_bytes = channel_sound_frame_bytes(audio.format, channels, rate);
    if (frame_bytes == 0) {
        return CRASHCAM_ERROR_FORMAT;
    }
    if ((!audio.data && audio.frames > 0) || audio.frames > rate || audio.latency_us > MOST_LATENCY_US) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    channel *c = cam->sink.channel;
    if (channel_is_paused(c, channel_presents(c) + 1) || channel_is_off(c)) {
        return CRASHCAM_OK;
    }

    int64_t start_ns = os_now_ns() + (int64_t)audio.latency_us * 1000;
    size_t frames_per_block = CHANNEL_SOUND_BYTES / frame_bytes;
    for (size_t done = 0; done < audio.frames; done += frames_per_block) {
        size_t bytes =
            (audio.frames - done < frames_per_block ? audio.frames - done : frames_per_block) * frame_bytes;
        channel_sound block;
        block.time_ns = start_ns + (int64_t)done * NS_PER_SECOND / rate;
        block.sample_rate = rate;
        block.channels = (uint16_t)channels;
        block.format = (uint16_t)audio.format;
        memcpy(block.samples, (const uint8_t *)audio.data + done * frame_bytes, bytes);
        channel_push_sound(c, &block, bytes);
    }
    return CRASHCAM_OK;
}
