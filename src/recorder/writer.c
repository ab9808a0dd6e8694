/* The thread that writes and syncs the ring. */
#include "recorder/writer.h"

#include "channel/outside.h"
#include "clip/clip.h"
#include "recorder/consent_copy.h"
#include "recorder/encoder_watchdog.h"

#include <stdlib.h>
#include <string.h>

/* Half a minute at the default bitrate, and over a second at the highest. */
#define MOST_QUEUED_BYTES ((size_t)8 << 20)

typedef struct item {
    struct item *next;
    ring_lane lane;
    ring_record record;
    char data[];
} item;

struct writer {
    channel *channel;
    recorder_state *state;
    const settings *settings;
    char path[OS_PATH_SIZE];
    os_thread *thread;
    _Atomic(ring *) ring;
    _Atomic uint64_t queued, written; /* items */
    _Atomic bool video_is_broken;     /* a picture was lost, so those up to the next keyframe are useless */
    int64_t unsynced_since_ns;
    consent_copy consent;
    item *wipe;           /* allocated at the start, so that no discard can fail for want of memory */
    item *window_wipe;    /* likewise; it is queued once at most */
    uint64_t wipe_number; /* the value of `queued` when it was last queued */
    int64_t owed_wipe_ns; /* the discard whose wipe has not yet succeeded, or 0 */
    int64_t wiped_at_ns;

    os_monitor *monitor; /* guards the rest */
    item *first, **last;
    size_t bytes;
    bool header_is_old, ring_is_lent, ending;
};

static void create_ring(writer *w)
{
    const settings *s = w->settings;
    uint64_t lane_bytes[RING_LANES];
    clip_lane_bytes(s->window_ms + s->after_ms, s->keyframe_ms, s->bitrate_kbps, s->fps, lane_bytes);
    char directory[OS_PATH_SIZE];
    text_copy(directory, sizeof directory, w->path);
    path_to_parent(directory);
    problem why = {"out of memory"};
    size_t size;
    char *header = state_header(w->state, &size);
    if (header && (path_make_directories(directory) || problem_set_os(&why, "cannot make %s", directory))) {
        w->ring = ring_create(w->path, lane_bytes, header, size, &why);
    }
    free(header);
    if (!w->ring) {
        state_explain_no_video(w->state, why.text, false);
        state_error(w->state, "%s", why.text);
    }
}

static void write_header(writer *w)
{
    problem why;
    size_t size;
    char *header = w->ring ? state_header(w->state, &size) : NULL;
    if (header && !ring_write_header(w->ring, header, size, &why)) {
        state_error(w->state, "%s", why.text);
    }
    free(header);
}

/* The owner removes the ring if a discard finds us stalled. Recovery could never find what we wrote to it then. */
static void remake_ring_if_gone(writer *w)
{
    if (!w->ring || !path_is_absent(w->path)) {
        return;
    }
    os_monitor_enter(w->monitor);
    while (w->ring_is_lent) {
        os_monitor_wait(w->monitor, 1000);
    }
    ring *old = atomic_exchange(&w->ring, NULL);
    os_monitor_leave(w->monitor);
    ring_close(old);
    create_ring(w);
}

/* After a failure it is tried again with each batch, and nothing is appended until it has worked. */
static void wipe(writer *w)
{
    problem why;
    remake_ring_if_gone(w);
    /* First the header, which says what is discarded even if the wipe is cut short. */
    write_header(w);
    if (w->ring && !ring_wipe(w->ring, &why)) {
        state_note(w->state, "%s", why.text);
        return;
    }
    state_wiped(w->state, w->owed_wipe_ns);
    w->owed_wipe_ns = 0;
    w->wiped_at_ns = os_now_ns();
}

static void wipe_window(writer *w)
{
    problem why;
    if (w->ring && !ring_wipe_lane(w->ring, RING_VIDEO, &why)) {
        state_note(w->state, "%s", why.text);
    }
    /* The pointer has been where only the game knows to mask. */
    if (w->ring && !ring_wipe_lane(w->ring, RING_INPUT, &why)) {
        state_note(w->state, "%s", why.text);
    }
    channel_set_window_wiped(w->channel);
}

/* Returns whether it was a keyframe. */
static bool write_item(writer *w, const item *it)
{
    bool is_video = it->lane == RING_VIDEO;
    bool keyframe = is_video && it->record.flags & RING_KEYFRAME;
    /* The owner may have decided to remove the ring just before we wiped it. */
    if (keyframe && w->wiped_at_ns && os_now_ns() - w->wiped_at_ns < 5 * NS_PER_SECOND) {
        remake_ring_if_gone(w);
    }
    if (keyframe && !w->ring) {
        create_ring(w);
        if (w->ring) {
            state_explain_no_video(w->state, NULL, true);
        }
    }
    if (keyframe) {
        w->video_is_broken = false;
    }
    if (!w->ring || w->owed_wipe_ns || (is_video && w->video_is_broken)) {
        w->video_is_broken = w->video_is_broken || is_video;
        return false;
    }
    problem why;
    if (!ring_append(w->ring, it->lane, &it->record, &why)) {
        w->video_is_broken = w->video_is_broken || is_video;
        state_note(w->state, "%s", why.text);
    }
    return keyframe;
}

static void sync_if_due(writer *w, bool wrote, bool at_once)
{
    /* In a hang or a pause no keyframe comes, and what led up to it must reach the disk all the same. */
    int64_t now_ns = os_now_ns();
    int64_t longest_ns = w->settings->keyframe_ms * NS_PER_MS + NS_PER_SECOND / 4;
    if (wrote && !w->unsynced_since_ns) {
        w->unsynced_since_ns = now_ns;
    }
    if (at_once || (w->unsynced_since_ns && now_ns - w->unsynced_since_ns > longest_ns)) {
        problem why;
        if (w->ring && !ring_sync(w->ring, &why)) {
            state_error(w->state, "%s", why.text);
        }
        w->unsynced_since_ns = 0;
    }
}

/* Writes all that is queued before it syncs, so that a slow disk gets fewer syncs instead of a longer queue. */
static void write_batch(writer *w, item *batch, bool header_is_old)
{
    bool keyframe = false;
    size_t bytes = 0;
    uint64_t count = 0;
    if (w->owed_wipe_ns) {
        wipe(w);
    }
    for (item *next; batch; batch = next, count++) {
        next = batch->next;
        bytes += sizeof *batch + batch->record.size;
        if (batch == w->wipe) {
            w->owed_wipe_ns = batch->record.time_ns;
            wipe(w);
        } else if (batch == w->window_wipe) {
            wipe_window(w);
        } else {
            keyframe = write_item(w, batch) || keyframe;
            free(batch);
        }
    }
    if (header_is_old) {
        write_header(w);
    }
    os_monitor_enter(w->monitor);
    w->bytes -= bytes;
    w->written += count;
    os_monitor_wake_all(w->monitor);
    os_monitor_leave(w->monitor);
    bool withheld = header_is_old && consent_copy_update(&w->consent, w->channel, w->state);
    sync_if_due(w, count > 0 || header_is_old, keyframe || withheld);
}

static void run_writer(void *argument)
{
    writer *w = argument;
    watchdog_exempt_this_thread();
    consent_copy_update(&w->consent, w->channel, w->state);
    for (bool ending = false; !ending;) {
        os_monitor_enter(w->monitor);
        if (!w->first && !w->header_is_old && !w->ending) {
            os_monitor_wait(w->monitor, 250);
        }
        item *batch = w->first;
        bool header_is_old = w->header_is_old;
        ending = w->ending;
        w->first = NULL;
        w->last = &w->first;
        w->header_is_old = false;
        os_monitor_leave(w->monitor);
        write_batch(w, batch, header_is_old);
    }
}

/* False if the ring belongs to another recorder. */
static bool take_ring(writer *w)
{
    ring *r = NULL;
    problem why;
    ring_open_result result = ring_open(w->path, &r, &why);
    /* Someone looking for rings to recover holds the lock for a moment. */
    int64_t deadline_ns = os_now_ns() + NS_PER_SECOND;
    while (result == RING_LIVE && os_now_ns() < deadline_ns) {
        os_sleep_ms(10);
        result = ring_open(w->path, &r, &why);
    }
    if (result == RING_OPENED) {
        size_t size;
        char *header = ring_read_header(r, &size, NULL);
        if (header) {
            state_resume(w->state, header, size);
        }
        free(header);
        w->ring = r;
    } else if (result != RING_LIVE) {
        if (result == RING_DAMAGED) {
            os_remove_file(w->path);
        }
        create_ring(w);
    }
    return result != RING_LIVE;
}

writer *writer_start(channel *c, recorder_state *state)
{
    writer *w = calloc(1, sizeof *w);
    if (!w) {
        return NULL;
    }
    const settings *s = channel_settings(c);
    w->channel = c;
    w->wipe = malloc(sizeof *w->wipe);
    w->window_wipe = calloc(1, sizeof *w->window_wipe);
    w->state = state;
    w->settings = s;
    w->last = &w->first;
    w->monitor = os_monitor_create();
    if (!w->wipe || !w->window_wipe || !w->monitor ||
        !recording_ring_path(w->path, sizeof w->path, s->directory, state_status(state).id) || !take_ring(w) ||
        !(w->thread = os_thread_start("crashcam-ring", run_writer, w))) {
        ring_close(w->ring);
        os_monitor_destroy(w->monitor);
        free(w->wipe);
        free(w->window_wipe);
        free(w);
        return NULL;
    }
    return w;
}

static void raise_flag(writer *w, bool *flag)
{
    os_monitor_enter(w->monitor);
    *flag = true;
    os_monitor_wake_all(w->monitor);
    os_monitor_leave(w->monitor);
}

void writer_end(writer *w, bool delete_ring)
{
    writer_renew_header(w);
    raise_flag(w, &w->ending);
    os_thread_join(w->thread);
    problem why;
    os_file_facts facts;
    if (!delete_ring || !w->ring) {
        ring_close(w->ring);
    } else if (!ring_delete(w->ring, &why) && os_path_facts(w->path, &facts)) {
        state_error(w->state, "%s", why.text);
    }
    os_monitor_destroy(w->monitor);
    free(w->wipe);
    free(w->window_wipe);
    free(w);
}

ring *writer_lend_ring(writer *w)
{
    os_monitor_enter(w->monitor);
    ring *r = w->ring;
    w->ring_is_lent = true;
    os_monitor_leave(w->monitor);
    return r;
}

void writer_take_ring_back(writer *w)
{
    os_monitor_enter(w->monitor);
    w->ring_is_lent = false;
    os_monitor_wake_all(w->monitor);
    os_monitor_leave(w->monitor);
}

/* The caller is in the monitor. */
static void enqueue(writer *w, item *it)
{
    *w->last = it;
    w->last = &it->next;
    w->bytes += sizeof *it + it->record.size;
    w->queued++;
    os_monitor_wake_all(w->monitor);
}

void writer_append(writer *w, ring_lane lane, const ring_record *record)
{
    item *it = malloc(sizeof *it + record->size);
    if (!it) {
        writer_flush(w);
        w->video_is_broken = w->video_is_broken || lane == RING_VIDEO;
        return;
    }
    *it = (item){.lane = lane, .record = *record};
    it->record.data = memcpy(it->data, record->data, record->size);
    os_monitor_enter(w->monitor);
    while (w->bytes > MOST_QUEUED_BYTES) {
        os_monitor_wait(w->monitor, 1000);
    }
    enqueue(w, it);
    os_monitor_leave(w->monitor);
}

void writer_wipe(writer *w, int64_t discarded_ns)
{
    os_monitor_enter(w->monitor);
    while (w->written < w->wipe_number) {
        os_monitor_wait(w->monitor, 1000);
    }
    *w->wipe = (item){.record.time_ns = discarded_ns};
    enqueue(w, w->wipe);
    w->wipe_number = w->queued;
    os_monitor_leave(w->monitor);
}

void writer_wipe_window(writer *w)
{
    os_monitor_enter(w->monitor);
    enqueue(w, w->window_wipe);
    os_monitor_leave(w->monitor);
}

void writer_renew_header(writer *w)
{
    raise_flag(w, &w->header_is_old);
}

void writer_flush(writer *w)
{
    os_monitor_enter(w->monitor);
    for (uint64_t wanted = w->queued; w->written < wanted;) {
        os_monitor_wait(w->monitor, 1000);
    }
    os_monitor_leave(w->monitor);
}

void writer_flush_in_haste(writer *w)
{
    int64_t deadline_ns = os_now_ns() + NS_PER_SECOND;
    while (w->written < w->queued && os_now_ns() < deadline_ns) {
        os_sleep_ms(1);
    }
}
