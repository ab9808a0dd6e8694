/* Rings whose table of lanes is not the one that this version writes. */
#include "ring/format.h"
#include "storage/rig.h"

#define LATER_KIND 77u

static void open_with_shape(rig *g, ring_shape shape, ring_open_result expected)
{
    uint8_t head[RING_LARGEST_SLOT_HEAD];
    ring_encode_slot(&(ring_slot){.shape = shape, .generation = 1}, head);
    rig_prepare(g);
    CHECK(path_write_all(g->ring_path, head, ring_slot_head_bytes(&shape), false));
    CHECK_THAT(ring_open(g->ring_path, &g->r, &g->why) == expected, "%s", g->why.text);
}

static bool count_record(void *count, const ring_record *record)
{
    (void)record;
    ++*(int *)count;
    return true;
}

static int records_in(ring *r, ring_lane lane)
{
    int count = 0;
    CHECK(ring_each(r, lane, count_record, &count, NULL));
    return count;
}

/* Returns the shape that the file has afterwards. */
static ring_shape resume_and_wipe(rig *g)
{
    CHECK(ring_write_header(g->r, "one", 3, NULL) && ring_write_header(g->r, "two", 3, NULL));
    rig_add_steady(g->r, 0, 25, 300, false);
    rig_reopen(g);
    char *header = ring_read_header(g->r, NULL, NULL);
    CHECK(header && strcmp(header, "two") == 0);
    free(header);
    demuxed d;
    clip_request request = rig_request(rig_steady_ns(25), 1000, false);
    clip_free(rig_cut(g, &request, &d));
    CHECK(rig_check_unbroken(&d, 24) == 0);
    demux_free(&d);

    CHECK(ring_wipe(g->r, NULL));
    size_t size;
    uint8_t *file = (uint8_t *)path_read_all(g->ring_path, 2 * RING_FIRST_LANE, &size);
    ring_slot slot;
    CHECK(file && ring_decode_slot(file + RING_SLOT_BYTES, &slot) == RING_OPENED && size == slot.shape.end_offset);
    for (size_t at = RING_FIRST_LANE; at < size; at++) {
        CHECK(file[at] == 0);
    }
    free(file);
    return slot.shape;
}

static void version_1_is_resumed_and_wiped_as_version_1(void)
{
    ring_shape shape = {.version = 1, .row_count = 5};
    for (uint32_t lane = 0; lane < shape.row_count; lane++) {
        shape.rows[lane] = (ring_table_row){lane, 16 * KIB};
    }
    rig g;
    open_with_shape(&g, shape, RING_OPENED);
    CHECK(resume_and_wipe(&g).version == 1);
    rig_end(&g);
}

static void unknown_lanes_are_kept_and_wiped_and_missing_ones_are_empty(void)
{
    ring_shape shape = {.version = 2,
                        .row_count = 3,
                        .rows = {{LATER_KIND, 8 * KIB}, {RING_MARKS, 4 * KIB}, {RING_VIDEO, 16 * KIB}}};
    rig g;
    open_with_shape(&g, shape, RING_OPENED);
    ring_record mark = {.size = 3, .data = "a\0b"};
    CHECK(ring_append(g.r, RING_MARKS, &mark, NULL) && records_in(g.r, RING_MARKS) == 1);
    CHECK(!ring_append(g.r, RING_LOG, &mark, &g.why) && strstr(g.why.text, "no lane"));
    CHECK(records_in(g.r, RING_LOG) == 0 && ring_lane_bytes(g.r, RING_LOG) == 0);
    os_file *file = os_file_open(g.ring_path, OS_OPEN_UPDATE);
    CHECK(file && os_file_write(file, RING_FIRST_LANE + 8 * KIB - 6, "secret", 6));
    os_file_close(file);

    shape = resume_and_wipe(&g);
    CHECK(shape.row_count == 3 && shape.rows[0].kind == LATER_KIND);
    CHECK(shape.lane_offsets[RING_VIDEO] == RING_FIRST_LANE + 12 * KIB);
    rig_end(&g);
}

static void a_table_that_cannot_be_true_is_damage(void)
{
    static const ring_table_row second_rows[] = {
        {RING_VIDEO, 4 * KIB}, {RING_LOG, 0}, {RING_LOG, 100}, {LATER_KIND, RING_MAX_LANE + RING_PAGE}};
    for (size_t i = 0; i < COUNT_OF(second_rows); i++) {
        rig g;
        ring_shape shape = {.version = 2, .row_count = 2, .rows = {{RING_VIDEO, 4 * KIB}, second_rows[i]}};
        open_with_shape(&g, shape, RING_DAMAGED);
        rig_end(&g);
    }
}

int main(void)
{
    RUN(version_1_is_resumed_and_wiped_as_version_1);
    RUN(unknown_lanes_are_kept_and_wiped_and_missing_ones_are_empty);
    RUN(a_table_that_cannot_be_true_is_damage);
    return 0;
}
