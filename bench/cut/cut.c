/* What the ring and the cut cost at the default bitrate, on the disk of the working directory. */
#include "clip/clip.h"
#include "measure.h"
#include "mp4/boxes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { FPS = 30, KBPS = 2000, FRAME_BYTES = KBPS * 1000 / 8 / FPS, PACKET_BYTES = 341, PRESENTS_A_FRAME = 6 };

static const char ring_path[] = "bench-cut.ring", clip_path[] = "bench-cut.mp4";
static problem why;

static void need(bool success)
{
    if (!success) {
        fprintf(stderr, "bench_cut: %s\n", why.text[0] ? why.text : "a file operation failed");
        exit(1);
    }
}

typedef struct recorder {
    ring *r;
    int64_t frames, packets;
    uint64_t encoded_bytes;
} recorder;

static recorder start(uint32_t window_ms)
{
    uint64_t lane_bytes[RING_LANES];
    clip_lane_bytes(window_ms, 1000, KBPS, FPS, lane_bytes);
    os_remove_file(ring_path);
    recorder rec = {.r = ring_create(ring_path, lane_bytes, "{}", 2, &why)};
    need(rec.r && ring_sync(rec.r, &why));
    return rec;
}

static void add_frame(recorder *rec)
{
    static const uint8_t sets[] = {0, 0, 0, 4, 0x67, 100, 0, 31, 0, 0, 0, 2, 0x68, 0xee};
    static uint8_t data[FRAME_BYTES];
    box_writer w = {.data = data};
    put_bytes(&w, sets, sizeof sets);
    put32(&w, (uint32_t)(sizeof data - w.size - 4));
    int64_t time_ns = rec->frames * NS_PER_SECOND / FPS;
    uint32_t flags = rec->frames++ % FPS == 0 ? RING_KEYFRAME : 0;
    need(ring_append(rec->r, RING_VIDEO, &(ring_record){time_ns, flags, FRAME_BYTES, data}, &why));
    need(ring_append(rec->r, RING_PRESENTS, &(ring_record){time_ns, 0, 8 * PRESENTS_A_FRAME, data}, &why));
    rec->encoded_bytes += FRAME_BYTES;
    for (; rec->packets * 1024 * FPS < rec->frames * 48000; rec->packets++) {
        time_ns = rec->packets * 1024 * NS_PER_SECOND / 48000;
        need(ring_append(rec->r, RING_SOUND, &(ring_record){time_ns, 0, PACKET_BYTES, data}, &why));
        rec->encoded_bytes += PACKET_BYTES;
    }
}

/* Each page that is made dirty counts whole, and again after each sync. */
static double bytes_written(void)
{
    struct rusage usage;
    need(getrusage(RUSAGE_SELF, &usage) == 0);
    return 512.0 * (double)usage.ru_oublock;
}

static void measure_writing(void)
{
    enum { SECONDS = 10, PASSES = 9 };
    double written[PASSES], encoded[PASSES];
    recorder rec = start(SECONDS * 1000);
    for (int pass = 0; pass < PASSES; pass++) {
        double before = bytes_written();
        rec.encoded_bytes = 0;
        for (int frame = 1; frame <= SECONDS * FPS; frame++) {
            add_frame(&rec);
            need(frame % FPS != 0 || ring_sync(rec.r, &why));
        }
        written[pass] = (bytes_written() - before) / 1000 / SECONDS;
        encoded[pass] = (double)rec.encoded_bytes / 1000 / SECONDS;
    }
    need(ring_delete(rec.r, &why));
    if (written[0] == 0) {
        fprintf(stderr, "bench_cut: this file system does not count what is written; that row is left out\n");
        return;
    }
    measure_print(&(measure_row){.what = "Ring alone: bytes written, with a sync each second",
                                 .peer_name = "bytes encoded",
                                 .unit = "kB/s",
                                 .device = measure_cpu_name(),
                                 .target = 1.2,
                                 .ours = measure_summarise(written, PASSES),
                                 .peer = measure_summarise(encoded, PASSES)});
}

typedef struct cutting {
    const recorder *rec;
    uint32_t window_ms;
    bool per_megabyte;
    uint64_t bytes;
} cutting;

static double cut_ms(void *context)
{
    cutting *job = context;
    clip_request request = {.cut_ns = job->rec->frames * NS_PER_SECOND / FPS,
                            .window_ms = job->window_ms,
                            .width = 1280,
                            .height = 720};
    clip *c;
    int64_t start_ns = measure_thread_ns();
    need(clip_write(job->rec->r, &request, clip_path, &c, &why) == CLIP_WRITTEN);
    double ms = (double)(measure_thread_ns() - start_ns) / NS_PER_MS;
    job->bytes = clip_facts_of(c)->bytes;
    clip_free(c);
    need(os_remove_file(clip_path));
    return job->per_megabyte ? ms * 1e6 / (double)job->bytes : ms;
}

static double plain_write_ms(void *context)
{
    size_t size = (size_t)((const cutting *)context)->bytes;
    void *data = malloc(size);
    need(data != NULL);
    memset(data, 1, size);
    int64_t start_ns = measure_thread_ns();
    need(path_write_all(clip_path, data, size, false));
    double ms = (double)(measure_thread_ns() - start_ns) / NS_PER_MS;
    free(data);
    need(os_remove_file(clip_path));
    return ms;
}

static void measure_cutting(void)
{
    recorder rec = start(600000);
    while (rec.frames < 610 * FPS) {
        add_frame(&rec);
    }
    cutting brief = {.rec = &rec, .window_ms = 10000},
            whole = {.rec = &rec, .window_ms = 600000, .per_megabyte = true};
    cut_ms(&brief);
    measure_row row = {.what = "Cutting 10 s, without its sync: CPU time",
                       .peer_name = "writing as many bytes from memory",
                       .unit = "ms",
                       .device = measure_cpu_name()};
    measure_alternating(&row, (measure_work){cut_ms, &brief}, (measure_work){plain_write_ms, &brief}, 40);
    measure_print(&row);

    brief.per_megabyte = true;
    row.what = "Cutting 10 min: CPU time for each megabyte";
    row.peer_name = "cutting 10 s";
    row.target = 2; /* the short clip stays in the processor's cache, and the long one does not */
    measure_alternating(&row, (measure_work){cut_ms, &whole}, (measure_work){cut_ms, &brief}, 5);
    measure_print(&row);
    need(ring_delete(rec.r, &why));
}

int main(void)
{
    measure_writing();
    measure_cutting();
    return 0;
}
