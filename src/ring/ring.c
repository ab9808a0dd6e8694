/* The life of a ring file: made, opened, synced, deleted. */
#include "ring/state.h"

#include <stdlib.h>

/* On a full disk no lane shrinks to less than this. */
#define LANE_FLOOR(lane) ((lane) == RING_VIDEO ? UINT64_C(256) * 1024 : UINT64_C(16) * 1024)
/* The room for a report's texts, and the most that is held for its clip. */
#define TEXTS_BYTES (UINT64_C(256) * 1024)
#define MOST_RESERVED_CLIP_BYTES (UINT64_C(1024) * 1024)

static ring *new_ring(const char *path)
{
    ring *r = calloc(1, sizeof *r);
    if (r && text_copy(r->path, sizeof r->path, path)) {
        return r;
    }
    os_failure failure = r ? OS_FAIL_PATH_TOO_LONG : OS_FAIL_NO_MEMORY;
    free(r);
    os_fail(failure);
    return NULL;
}

void ring_close(ring *r)
{
    if (r) {
        int error = os_last_error();
        os_file_close(r->file);
        free(r);
        os_set_last_error(error);
    }
}

static uint64_t whole_pages(uint64_t bytes)
{
    bytes = bytes < 1 ? 1 : bytes > RING_MAX_LANE ? RING_MAX_LANE : bytes;
    return (bytes + RING_PAGE - 1) / RING_PAGE * RING_PAGE;
}

static ring_shape shape_for(const uint64_t lane_bytes[RING_LANES])
{
    ring_shape shape = {.version = RING_VERSION, .row_count = RING_LANES};
    for (uint32_t lane = 0; lane < RING_LANES; lane++) {
        shape.rows[lane] = (ring_table_row){lane, whole_pages(lane_bytes[lane])};
    }
    ring_lay_out(&shape);
    return shape;
}

static bool shrink_lanes(ring_shape *shape)
{
    uint64_t end_before = shape->end_offset;
    for (uint32_t i = 0; i < shape->row_count; i++) {
        ring_table_row *row = &shape->rows[i];
        uint64_t smaller = row->bytes / RING_PAGE * 3 / 4 * RING_PAGE, floor_bytes = LANE_FLOOR(row->kind);
        if (row->bytes > floor_bytes) {
            row->bytes = smaller > floor_bytes ? smaller : floor_bytes;
        }
    }
    ring_lay_out(shape);
    return shape->end_offset < end_before;
}

/* What the file holds after its lanes, until ring_release_reserve. */
static uint64_t reserve_bytes(const ring_shape *shape)
{
    uint64_t video = shape->lane_bytes[RING_VIDEO];
    return TEXTS_BYTES + (video < MOST_RESERVED_CLIP_BYTES ? video : MOST_RESERVED_CLIP_BYTES);
}

/* Claiming the room is the one test that also sees quotas. All but the reserve is then given back, for saves and
 * snapshots. At the floor the reserve alone must do. */
static bool reserve_lanes(ring *r, const void *header, size_t header_size)
{
    ring_shape *shape = &r->shape;
    for (bool at_floor = false;;) {
        uint64_t report_bytes = shape->end_offset - RING_FIRST_LANE + 2 * TEXTS_BYTES;
        if (os_file_reserve(r->file, shape->end_offset + (at_floor ? reserve_bytes(shape) : report_bytes))) {
            break;
        }
        if (os_error_kind_of(os_last_error()) != OS_ERROR_NO_SPACE || at_floor) {
            return false;
        }
        at_floor = !shrink_lanes(shape);
        /* A reservation that failed may have kept what it got. */
        if (!os_file_truncate(r->file, RING_FIRST_LANE) || !ring_write_first_header(r, header, header_size)) {
            return false;
        }
    }
    r->file_bytes = shape->end_offset;
    return os_file_truncate(r->file, shape->end_offset + reserve_bytes(shape));
}

static bool remove_after_failure(const char *path)
{
    int error = os_last_error();
    os_remove_file(path);
    os_set_last_error(error);
    return false;
}

/* The space is claimed only after the rename, so that a recorder killed here leaves nothing large under a name
 * that no recovery looks for. */
static bool create_file(ring *r, const void *header, size_t header_size)
{
    char draft[OS_PATH_SIZE];
    if (!text_format(draft, sizeof draft, "%s.new", r->path)) {
        return os_fail(OS_FAIL_PATH_TOO_LONG);
    }
    os_remove_file(draft);
    r->file = os_file_open(draft, OS_OPEN_CREATE_PRIVATE);
    if (!r->file || !os_file_try_lock(r->file) || !ring_write_first_header(r, header, header_size) ||
        !os_rename(draft, r->path)) {
        return remove_after_failure(draft);
    }
    return reserve_lanes(r, header, header_size) || remove_after_failure(r->path);
}

ring *ring_create(const char *path, const uint64_t lane_bytes[RING_LANES], const void *header, size_t header_size,
                  problem *why)
{
    os_file_facts facts;
    if (os_path_facts(path, &facts)) {
        problem_set(why, "cannot create %s: it exists already", path);
        return NULL;
    }
    ring *r = new_ring(path);
    if (r) {
        r->shape = shape_for(lane_bytes);
    }
    if (!r || !os_random(&r->shape.salt, sizeof r->shape.salt) || !create_file(r, header, header_size)) {
        problem_set_os(why, "cannot create %s", path);
        ring_close(r);
        return NULL;
    }
    return r;
}

static ring_open_result refusal(const char *path, problem *why)
{
    os_error_kind kind = os_error_kind_of(os_last_error());
    if (kind == OS_ERROR_BUSY) {
        problem_set(why, "%s is in use by a recorder", path);
        return RING_LIVE;
    }
    problem_set_os(why, "cannot open %s", path);
    return kind == OS_ERROR_NOT_FOUND ? RING_MISSING : RING_FAILED;
}

static ring_open_result open_file(ring *r, problem *why)
{
    os_file_facts facts;
    uint64_t file_bytes;
    r->file = os_file_open(r->path, OS_OPEN_UPDATE);
    /* The name is looked up again under the lock: whoever held it last may have deleted the ring. */
    if (!r->file || !os_file_try_lock(r->file) || !os_path_facts(r->path, &facts) ||
        !os_file_size(r->file, &file_bytes)) {
        return refusal(r->path, why);
    }
    r->file_bytes = file_bytes;
    ring_open_result result = ring_adopt_header(r, why);
    return result == RING_OPENED && !ring_find_ends(r, why) ? RING_FAILED : result;
}

ring_open_result ring_open(const char *path, ring **out, problem *why)
{
    ring *r = new_ring(path);
    ring_open_result result = r ? open_file(r, why) : refusal(path, why);
    if (result != RING_OPENED) {
        ring_close(r);
        r = NULL;
    }
    *out = r;
    return result;
}

bool ring_delete(ring *r, problem *why)
{
    bool removed = os_remove_file(r->path) || os_error_kind_of(os_last_error()) == OS_ERROR_NOT_FOUND ||
                   problem_set_os(why, "cannot delete %s", r->path);
    ring_close(r);
    return removed;
}

void ring_release_reserve(ring *r)
{
    /* A file that was cut short has none, and must not grow here. */
    if (r->file_bytes >= r->shape.end_offset) {
        os_file_truncate(r->file, r->shape.end_offset);
    }
}

bool ring_sync(ring *r, problem *why)
{
    if (!os_file_sync(r->file)) {
        return problem_set_os(why, "cannot sync %s", r->path);
    }
    r->synced_slot = r->newest_slot;
    if (!r->name_synced) {
        char directory[OS_PATH_SIZE];
        text_copy(directory, sizeof directory, r->path);
        path_to_parent(directory);
        r->name_synced = os_sync_directory(directory[0] ? directory : ".");
    }
    return r->name_synced || problem_set_os(why, "cannot sync the folder of %s", r->path);
}
