/* Any ring file, through to the cut. Checksums are mended first, so that the input reaches the code behind them.
 * Whatever is in the ring, a clip that is written must be a well-formed MP4 within its cap. */
#include "mp4/avcc.h"
#include "ring/format.h"
#include "storage/rig.h"
#include "support/fuzz.h"

/* An input is this, and then the file from its first lane on. */
typedef struct front {
    int64_t cut_ns, earliest_ns;
    uint32_t window_ms;
    uint16_t max_bytes;
    uint8_t fragmented, leave_slot_damaged;
    uint8_t slot[RING_LARGEST_SLOT_HEAD];
} front;

/* A record with this flag keeps the checksum that its data was given. */
enum { LEAVE_DAMAGED = 0x100 };

static void store(uint8_t *out, uint32_t value)
{
    memcpy(out, (uint8_t[]){(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16), (uint8_t)(value >> 24)},
           4);
}

static void mend_lane(uint8_t *lane, size_t size, uint32_t salt)
{
    for (size_t at = 0; at + RING_RECORD_HEAD <= size; at += RING_CELL) {
        uint8_t *head = lane + at;
        if (ring_get32(head) != at / RING_CELL) {
            continue;
        }
        size_t data_size = ring_get32(head + 20), before_wrap = size - at - RING_RECORD_HEAD;
        if (data_size <= size && !(ring_get32(head + 16) & LEAVE_DAMAGED)) {
            before_wrap = data_size < before_wrap ? data_size : before_wrap;
            uint32_t checksum = ring_checksum(0, head + RING_RECORD_HEAD, before_wrap);
            store(head + 24, ring_checksum(checksum, lane, data_size - before_wrap));
        }
        store(head + 28, ring_checksum(salt, head, 28));
    }
}

/* Returns whether the ring is of a size that a test may write to. */
static bool mend(front *f, uint8_t *lanes, size_t size)
{
    ring_shape claimed = {.version = ring_get32(f->slot + 8), .row_count = ring_get32(f->slot + 16)};
    if (claimed.version == 1 || claimed.row_count <= RING_MOST_LANES) {
        size_t head_size = ring_slot_head_bytes(&claimed);
        uint8_t *header = f->slot + head_size;
        size_t header_size = ring_get32(header - 12);
        if (!f->leave_slot_damaged && header_size <= sizeof f->slot - head_size) {
            store(header - 8, ring_checksum(0, header, header_size));
        }
        store(header - 4, ring_checksum(0, f->slot, head_size - 4));
    }
    ring_slot slot;
    if (ring_decode_slot(f->slot, &slot) != RING_OPENED) {
        return false;
    }
    for (uint32_t i = 0; i < slot.shape.row_count; i++) {
        const ring_table_row *row = &slot.shape.rows[i];
        size_t present = row->bytes < size ? (size_t)row->bytes : size;
        mend_lane(lanes, present, slot.shape.salt + row->kind);
        lanes += present;
        size -= present;
    }
    return slot.shape.end_offset < 2 * RING_FIRST_LANE;
}

static bool touch_record(void *sum, const ring_record *record)
{
    *(uint32_t *)sum = ring_checksum(*(uint32_t *)sum, record->data, record->size);
    return true;
}

static void cut(rig *g, const front *f)
{
    clip_request request = rig_request(f->cut_ns, f->window_ms, f->fragmented & 1);
    request.earliest_ns = f->earliest_ns;
    request.max_bytes = f->max_bytes;
    clip *c;
    clip_result result = clip_write(g->r, &request, g->clip_path, &c, &g->why);
    CHECK_THAT(result != CLIP_FAILED, "%s", g->why.text);
    if (result == CLIP_EMPTY) {
        return;
    }
    demuxed d = demux(g->clip_path);
    CHECK(d.size == clip_facts_of(c)->bytes && (!f->max_bytes || d.size <= f->max_bytes));
    for (uint32_t i = 0; i < d.video.count; i++) {
        CHECK(avcc_is_whole(d.file + d.video.samples[i].offset, d.video.samples[i].size));
        CHECK(d.video.samples[i].ticks <= 2 * d.video.rate + 1 && clip_frame_us(c, i) < clip_frame_us(c, i + 1));
    }
    CHECK(clip_time_us(c, f->earliest_ns) <= clip_time_us(c, f->cut_ns));
    CHECK(clip_time_us(c, f->cut_ns) <= clip_frame_us(c, d.video.count));
    demux_free(&d);
    clip_free(c);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    front f;
    if (size <= sizeof f) {
        return 0;
    }
    size -= sizeof f;
    uint8_t *lanes = malloc(size);
    CHECK(lanes);
    memcpy(&f, data, sizeof f);
    memcpy(lanes, data + sizeof f, size);
    bool is_small = mend(&f, lanes, size);

    rig g;
    rig_prepare(&g);
    os_file *file = os_file_open(g.ring_path, OS_OPEN_CREATE_PRIVATE);
    CHECK(file && os_file_write(file, 0, f.slot, sizeof f.slot) &&
          os_file_write(file, RING_FIRST_LANE, lanes, size));
    os_file_close(file);
    free(lanes);
    CHECK(ring_open(g.ring_path, &g.r, NULL) != RING_FAILED);
    if (g.r) {
        uint32_t sum = 0;
        for (int lane = 0; lane < RING_LANES; lane++) {
            CHECK(ring_each(g.r, (ring_lane)lane, touch_record, &sum, NULL));
        }
        if (is_small && f.fragmented & 4) {
            CHECK(ring_write_header(g.r, "", 0, NULL) && ring_wipe(g.r, NULL));
        }
        if (is_small && f.fragmented & 2 && ring_lane_bytes(g.r, RING_VIDEO) > 0) {
            rig_add_frame(g.r, 0, ring_newest_ns(g.r), true, 100);
        }
        cut(&g, &f);
    }
    rig_end(&g);
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    for (uint32_t seed = 0; seed < 3; seed++) {
        uint32_t frames = seed == 0 ? 12 : 60;
        rig g;
        rig_start(&g, RING_PAGE);
        rig_add_steady(g.r, 0, frames, 64, true);
        size_t size, lanes_size = (size_t)2 * RING_PAGE;
        char *file = path_read_all(g.ring_path, 2 * RING_FIRST_LANE, &size);
        CHECK(file);
        front f = {.cut_ns = rig_steady_ns(frames),
                   .window_ms = 1000,
                   .max_bytes = seed == 2 ? 4000 : 0,
                   .fragmented = (uint8_t)seed};
        ring_slot slot;
        CHECK(ring_decode_slot((uint8_t *)file, &slot) == RING_OPENED);
        slot.header_size = 0;
        slot.shape.version = seed == 1 ? 1 : RING_VERSION;
        slot.shape.rows[RING_LOG].kind += seed == 2 ? 100 : 0;
        ring_encode_slot(&slot, f.slot);
        char *input = memcpy(file + RING_FIRST_LANE - sizeof f, &f, sizeof f);
        add(input, sizeof f + lanes_size);
        free(file);
        rig_end(&g);
    }
}
