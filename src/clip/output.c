/* The muxer's sink. Each record is read straight into the buffer and checked there, so what reaches the file is
 * right whatever the writer of the ring does meanwhile. */
#include "clip/output.h"

#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 256 * 1024 };

typedef struct output {
    const layout *l;
    const excerpt *e;
    ring *r;
    const char *path;
    os_file *file;
    uint64_t offset;
    uint8_t *buffer;
    size_t used, capacity;
    output_result failure;
} output;

static bool file_failed(output *o, problem *why)
{
    o->failure = os_error_kind_of(os_last_error()) == OS_ERROR_NO_SPACE ? OUTPUT_DISK_FULL : OUTPUT_FAILED;
    return problem_set_os(why, "cannot write %s", o->path);
}

static bool flush(output *o, problem *why)
{
    if (!os_file_write(o->file, o->offset, o->buffer, o->used)) {
        return file_failed(o, why);
    }
    o->offset += o->used;
    o->used = 0;
    return true;
}

static bool output_bytes(void *user, const void *data, size_t size, problem *why)
{
    output *o = user;
    for (size_t done = 0, part; done < size; done += part) {
        if (o->used == o->capacity && !flush(o, why)) {
            return false;
        }
        part = size - done < o->capacity - o->used ? size - done : o->capacity - o->used;
        memcpy(o->buffer + o->used, (const uint8_t *)data + done, part);
        o->used += part;
    }
    return true;
}

static bool output_sample(void *user, mp4_track_id track, uint32_t index, problem *why)
{
    output *o = user;
    const ring_place *place =
        track == MP4_VIDEO ? &o->e->frames.items[o->l->first_frame + index].place : o->l->packets[index];
    if (!place) {
        return output_bytes(o, layout_silence, sizeof layout_silence, why);
    }
    if (place->size > o->capacity - o->used && !flush(o, why)) {
        return false;
    }
    ring_read_result result =
        excerpt_read(o->r, track == MP4_VIDEO ? RING_VIDEO : RING_SOUND, place, o->buffer + o->used, why);
    o->used += place->size;
    if (result == RING_LOST) {
        o->failure = OUTPUT_LOST;
    }
    return result == RING_INTACT;
}

static size_t buffer_bytes(const mp4_track *video)
{
    size_t bytes = BUFFER_BYTES;
    for (uint32_t i = 0; i < video->count; i++) {
        bytes = video->samples[i].size > bytes ? video->samples[i].size : bytes;
    }
    return bytes;
}

static bool fill_file(output *o, problem *why)
{
    o->capacity = buffer_bytes(&o->l->movie.tracks[MP4_VIDEO]);
    o->buffer = malloc(o->capacity);
    if (!o->buffer) {
        return excerpt_no_memory(why);
    }
    o->file = os_file_open(o->path, OS_OPEN_REPLACE);
    if (!o->file) {
        return problem_set_os(why, "cannot create %s", o->path);
    }
    return mp4_write(&o->l->movie, &(mp4_sink){o, output_bytes, output_sample}, why) && flush(o, why);
}

output_result output_write(const layout *l, const excerpt *e, ring *r, const char *path, uint64_t *room_bytes,
                           problem *why)
{
    output o = {.l = l, .e = e, .r = r, .path = path, .failure = OUTPUT_FAILED};
    bool written = fill_file(&o, why);
    int error = os_last_error();
    if (o.failure == OUTPUT_DISK_FULL && !os_file_size(o.file, room_bytes)) {
        *room_bytes = o.offset;
    }
    os_file_close(o.file);
    free(o.buffer);
    if (!written) {
        os_remove_file(path);
    }
    os_set_last_error(error);
    return written ? OUTPUT_WRITTEN : o.failure;
}
