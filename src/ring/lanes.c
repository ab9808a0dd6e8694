/* Appends records to lanes and finds them again. There is no index to keep or to lose: a record's head names its
 * own position, so a search of every cell finds each one, in either direction and past any damage. */
#include "ring/state.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_BYTES = 64 * 1024,
    GATHERED_BYTES = 16 * 1024 /* a record up to this size takes one write */
};

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Where a position is in the file, and how much of `size` comes before the lane wraps. */
static size_t locate(const ring *r, ring_lane lane, uint64_t position, size_t size, uint64_t *offset)
{
    uint64_t within = position % r->shape.lane_bytes[lane];
    *offset = r->shape.lane_offsets[lane] + within;
    return (size_t)least(size, r->shape.lane_bytes[lane] - within);
}

static bool write_lane(ring *r, ring_lane lane, uint64_t position, const uint8_t *data, size_t size)
{
    for (size_t done = 0, piece; done < size; done += piece) {
        uint64_t offset;
        piece = locate(r, lane, position + done, size - done, &offset);
        if (!os_file_write(r->file, offset, data + done, piece)) {
            return false;
        }
    }
    return true;
}

/* What a short file lacks reads as zeros. */
static bool read_lane(ring *r, ring_lane lane, uint64_t position, uint8_t *out, size_t size, problem *why)
{
    uint64_t file_bytes = r->file_bytes;
    for (size_t done = 0, piece; done < size; done += piece) {
        uint64_t offset;
        piece = locate(r, lane, position + done, size - done, &offset);
        size_t present = (size_t)least(piece, file_bytes - least(offset, file_bytes));
        if (!os_file_read(r->file, offset, out + done, present)) {
            return problem_set_os(why, "cannot read %s", r->path);
        }
        memset(out + done + present, 0, piece - present);
    }
    return true;
}

static uint64_t oldest_position(ring *r, ring_lane lane, uint64_t end)
{
    uint64_t lapped_to = end - least(end, r->shape.lane_bytes[lane]), wiped_to = r->lanes[lane].wiped_to;
    return least(end, lapped_to > wiped_to ? lapped_to : wiped_to);
}

/* ---- Writing ---- */

static bool restore_length(ring *r)
{
    uint64_t whole = r->shape.end_offset;
    if (r->file_bytes < whole) {
        if (!os_file_reserve(r->file, whole)) {
            return false;
        }
        r->file_bytes = whole;
    }
    return true;
}

static bool write_record(ring *r, ring_lane lane, uint64_t position, const ring_record *record)
{
    uint8_t gathered[GATHERED_BYTES];
    ring_encode_place(&r->shape, lane,
                      &(ring_place){.position = position,
                                    .time_ns = record->time_ns,
                                    .flags = record->flags,
                                    .size = record->size,
                                    .checksum = ring_checksum(0, record->data, record->size)},
                      gathered);
    if (record->size > sizeof gathered - RING_RECORD_HEAD) {
        return write_lane(r, lane, position, gathered, RING_RECORD_HEAD) &&
               write_lane(r, lane, position + RING_RECORD_HEAD, record->data, record->size);
    }
    if (record->size > 0) {
        memcpy(gathered + RING_RECORD_HEAD, record->data, record->size);
    }
    return write_lane(r, lane, position, gathered, RING_RECORD_HEAD + record->size);
}

bool ring_append(ring *r, ring_lane lane, const ring_record *record, problem *why)
{
    lane_state *state = &r->lanes[lane];
    uint64_t bytes = ring_record_bytes(record->size);
    if (r->shape.lane_bytes[lane] == 0) {
        return problem_set(why, "%s was made by a version of crashcam that has no lane %d", r->path, (int)lane);
    }
    if (record->size > RING_MAX_RECORD || bytes > r->shape.lane_bytes[lane]) {
        state->end += RING_CELL;
        return problem_set(why, "a record of %lu bytes is too large for %s", (unsigned long)record->size, r->path);
    }
    bool written = restore_length(r) && write_record(r, lane, state->end, record);
    state->end += bytes;
    if (!written) {
        return problem_set_os(why, "cannot write to %s", r->path);
    }
    state->newest_ns = ring_bound_ns(record->time_ns);
    return true;
}

static uint8_t zeros[CHUNK_BYTES]; /* not const, so that it takes no room in the program's file */

static bool wipe_lane(ring *r, ring_lane lane)
{
    lane_state *state = &r->lanes[lane];
    uint64_t end = state->end, position = oldest_position(r, lane, end);
    uint64_t stop = state->inherited ? position + r->shape.lane_bytes[lane] : end;
    /* Hidden first, and marked so that a wipe after one that failed goes over everything. */
    state->wiped_to = end;
    state->newest_ns = 0;
    state->inherited = true;
    for (; position < stop; position += CHUNK_BYTES) {
        if (!write_lane(r, lane, position, zeros, (size_t)least(CHUNK_BYTES, stop - position))) {
            return false;
        }
    }
    state->inherited = false;
    return true;
}

/* What a later version recorded is the player's as much as the rest. */
static bool wipe_unknown_lanes(ring *r)
{
    uint64_t offset = RING_FIRST_LANE;
    for (uint32_t i = 0; i < r->shape.row_count; i++) {
        const ring_table_row *row = &r->shape.rows[i];
        uint64_t stop = least(offset + row->bytes, r->file_bytes);
        for (uint64_t at = offset; row->kind >= RING_LANES && at < stop; at += CHUNK_BYTES) {
            if (!os_file_write(r->file, at, zeros, (size_t)least(CHUNK_BYTES, stop - at))) {
                return false;
            }
        }
        offset += row->bytes;
    }
    return true;
}

bool ring_wipe_lane(ring *r, ring_lane lane, problem *why)
{
    return wipe_lane(r, lane) || problem_set_os(why, "cannot wipe %s", r->path);
}

bool ring_wipe(ring *r, problem *why)
{
    bool wiped = wipe_unknown_lanes(r) || problem_set_os(why, "cannot wipe %s", r->path);
    for (int lane = 0; lane < RING_LANES; lane++) {
        wiped = ring_wipe_lane(r, (ring_lane)lane, why) && wiped;
    }
    return ring_sync(r, why) && wiped;
}

/* ---- Searching ---- */

typedef struct search search;
struct search {
    ring *r;
    ring_lane lane;
    uint64_t from, to; /* the positions still to search; a record must lie wholly between them */
    bool backwards;
    bool any_lap; /* then the positions are only offsets in the lane */
    /* `data` is null unless the record's data is at hand. Sets `done` to end the search. */
    void (*found)(search *s, const ring_place *place, const uint8_t *data);
    void *user;
    bool done, failed;
    problem *why;
};

static void examine(search *s, uint64_t position, const uint8_t *head, size_t at_hand)
{
    ring_place place;
    if (!ring_decode_place(&s->r->shape, s->lane, head, &place)) {
        return;
    }
    uint64_t end = position + ring_record_bytes(place.size);
    if (!s->any_lap && (place.position != position || position < s->from || end > s->to)) {
        return;
    }
    s->found(s, &place, RING_RECORD_HEAD + place.size <= at_hand ? head + RING_RECORD_HEAD : NULL);
    if (s->backwards) {
        s->to = position;
    } else if (!s->any_lap) {
        s->from = end;
    }
}

/* Searches `size` bytes that do not cross the end of the lane. */
static void search_chunk(search *s, uint64_t start, size_t size, uint8_t *chunk)
{
    uint64_t offset;
    locate(s->r, s->lane, start, size, &offset);
    if (offset >= s->r->file_bytes) {
        return;
    }
    if (!read_lane(s->r, s->lane, start, chunk, size + RING_RECORD_HEAD, s->why)) {
        s->done = s->failed = true;
        return;
    }
    uint32_t first_cell = (uint32_t)(start % s->r->shape.lane_bytes[s->lane] / RING_CELL);
    int cells = (int)(size / RING_CELL), step = s->backwards ? -1 : 1;
    for (int cell = s->backwards ? cells - 1 : 0; cell >= 0 && cell < cells; cell += step) {
        size_t at = (size_t)cell * RING_CELL;
        if (ring_get32(chunk + at) == first_cell + (uint32_t)cell) {
            examine(s, start + at, chunk + at, size + RING_RECORD_HEAD - at);
            if (s->done) {
                return;
            }
        }
    }
}

static bool fail_for_memory(const ring *r, problem *why)
{
    os_fail(OS_FAIL_NO_MEMORY);
    return problem_set_os(why, "cannot read %s", r->path);
}

static bool run_search(search *s)
{
    uint8_t *chunk = malloc(CHUNK_BYTES + RING_RECORD_HEAD);
    if (!chunk) {
        return fail_for_memory(s->r, s->why);
    }
    uint64_t lane_bytes = s->r->shape.lane_bytes[s->lane];
    for (uint64_t low = s->from, high = s->to; low < high && !s->done;) {
        uint64_t to_edge = s->backwards ? (high - 1) % lane_bytes + 1 : lane_bytes - low % lane_bytes;
        size_t size = (size_t)least(least(CHUNK_BYTES, to_edge), high - low);
        if (s->backwards) {
            high -= size;
            search_chunk(s, high, size, chunk);
        } else {
            search_chunk(s, low, size, chunk);
            low += size;
        }
    }
    free(chunk);
    return !s->failed;
}

static search search_of_lane(ring *r, ring_lane lane, problem *why)
{
    uint64_t end = r->lanes[lane].end;
    return (search){.r = r, .lane = lane, .from = oldest_position(r, lane, end), .to = end, .why = why};
}

static void note_end(search *s, const ring_place *place, const uint8_t *data)
{
    (void)data;
    lane_state *state = &s->r->lanes[s->lane];
    uint64_t end = place->position + ring_record_bytes(place->size);
    if (end > state->end) {
        state->end = end;
        state->newest_ns = place->time_ns;
    }
}

bool ring_find_ends(ring *r, problem *why)
{
    for (int lane = 0; lane < RING_LANES; lane++) {
        r->lanes[lane].inherited = true;
        search s = search_of_lane(r, (ring_lane)lane, why);
        s.to = r->shape.lane_bytes[lane];
        s.any_lap = true;
        s.found = note_end;
        if (!run_search(&s)) {
            return false;
        }
    }
    return true;
}

/* ---- Reading ---- */

uint64_t ring_lane_bytes(const ring *r, ring_lane lane)
{
    return r->shape.lane_bytes[lane];
}

int64_t ring_newest_ns(ring *r)
{
    int64_t newest_ns = 0;
    for (int lane = 0; lane < RING_LANES; lane++) {
        int64_t time_ns = r->lanes[lane].newest_ns;
        newest_ns = time_ns > newest_ns ? time_ns : newest_ns;
    }
    return newest_ns;
}

ring_read_result ring_read(ring *r, ring_lane lane, const ring_place *place, void *out, problem *why)
{
    if (!read_lane(r, lane, place->position + RING_RECORD_HEAD, out, place->size, why)) {
        return RING_UNREADABLE;
    }
    return ring_checksum(0, out, place->size) == place->checksum ? RING_INTACT : RING_LOST;
}

typedef struct record_visitor {
    bool (*visit)(void *user, const ring_record *record);
    void *user;
} record_visitor;

static void visit_record(search *s, const ring_place *place, const uint8_t *data)
{
    uint8_t *copy = NULL;
    if (!data) {
        data = copy = malloc(place->size);
        s->failed = copy ? !read_lane(s->r, s->lane, place->position + RING_RECORD_HEAD, copy, place->size, s->why)
                         : !fail_for_memory(s->r, s->why);
    }
    s->done = s->failed;
    if (!s->failed && ring_checksum(0, data, place->size) == place->checksum) {
        const record_visitor *visitor = s->user;
        s->done = !visitor->visit(visitor->user, &(ring_record){place->time_ns, place->flags, place->size, data});
    }
    free(copy);
}

bool ring_each(ring *r, ring_lane lane, bool (*visit)(void *user, const ring_record *record), void *user,
               problem *why)
{
    record_visitor visitor = {visit, user};
    search s = search_of_lane(r, lane, why);
    s.found = visit_record;
    s.user = &visitor;
    return run_search(&s);
}

typedef struct place_visitor {
    bool (*visit)(void *user, const ring_place *place, bool unbroken);
    void *user;
} place_visitor;

static void visit_place(search *s, const ring_place *place, const uint8_t *data)
{
    (void)data;
    const place_visitor *visitor = s->user;
    s->done = !visitor->visit(visitor->user, place, place->position + ring_record_bytes(place->size) == s->to);
}

bool ring_each_back(ring *r, ring_lane lane, bool (*visit)(void *user, const ring_place *place, bool unbroken),
                    void *user, problem *why)
{
    place_visitor visitor = {visit, user};
    search s = search_of_lane(r, lane, why);
    s.backwards = true;
    s.found = visit_place;
    s.user = &visitor;
    return run_search(&s);
}
