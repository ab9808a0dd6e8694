/* The ring gives back what it was given, newest kept, through wraps, restarts, damage and power cuts. */
#include "ring/format.h"
#include "storage/rig.h"

#include <libavutil/crc.h>

enum { MOST_RECORDS = 4096 };

typedef struct listing {
    uint32_t numbers[MOST_RECORDS];
    uint32_t count;
} listing;

static bool list_record(void *user, const ring_record *record)
{
    listing *found = user;
    uint32_t number = rig_frame_number(record->data, record->size, record->flags & RING_KEYFRAME);
    CHECK(record->time_ns == rig_steady_ns(number) && found->count < MOST_RECORDS);
    CHECK(found->count == 0 || number > found->numbers[found->count - 1]);
    found->numbers[found->count++] = number;
    return true;
}

static const listing *list(ring *r)
{
    static listing found;
    found.count = 0;
    CHECK(ring_each(r, RING_VIDEO, list_record, &found, NULL));
    return &found;
}

static void check_holds(ring *r, uint32_t first, uint32_t end)
{
    const listing *found = list(r);
    CHECK_THAT(found->count == end - first, "%u records", (unsigned)found->count);
    CHECK(first == end || (found->numbers[0] == first && found->numbers[found->count - 1] == end - 1));
}

static void check_header(const rig *g, const char *expected)
{
    size_t size;
    char *header = ring_peek_header(g->ring_path, &size, NULL);
    CHECK_THAT(header && size == strlen(expected) && strcmp(header, expected) == 0, "%.40s", header ? header : "");
    free(header);
}

static uint8_t *read_file(const rig *g, size_t *size)
{
    char *data = path_read_all(g->ring_path, 64 << 20, size);
    CHECK(data);
    return (uint8_t *)data;
}

static void poke(const rig *g, uint64_t offset, const void *data, size_t size)
{
    os_file *file = os_file_open(g->ring_path, OS_OPEN_UPDATE);
    CHECK(file && os_file_write(file, offset, data, size));
    os_file_close(file);
}

static void checksum_is_the_common_crc_32(void)
{
    uint8_t data[200];
    rig_make_frame(data, 1, false, sizeof data);
    for (size_t size = 0; size < 100; size++) {
        uint32_t before = (uint32_t)(size * size * 77777);
        CHECK(ring_checksum(before, data + size, size) ==
              ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), ~before, data + size, size));
    }
}

static void newest_records_survive_wraps_and_restarts(void)
{
    for (uint64_t seed = 0; seed < 12; seed++) {
        uint64_t chance = seed, lane_bytes = 4 * KIB * chance_between(&chance, 1, 60);
        uint32_t largest = (uint32_t)lane_bytes / chance_between(&chance, 1, 12) - RING_RECORD_HEAD;
        uint32_t sizes[200];
        rig g;
        rig_start(&g, lane_bytes);
        for (uint32_t number = 0; number < COUNT_OF(sizes); number++) {
            sizes[number] = chance_between(&chance, RIG_SMALLEST_FRAME, largest);
            rig_add_steady(g.r, number, number + 1, sizes[number], false);
            if (chance_between(&chance, 0, 9) == 0) {
                rig_reopen(&g);
            }
            uint32_t first = number + 1;
            for (uint64_t bytes = 0; first > 0 && (bytes += ring_record_bytes(sizes[first - 1])) <= lane_bytes;) {
                first--;
            }
            check_holds(g.r, first, number + 1);
            CHECK(ring_newest_ns(g.r) == rig_steady_ns(number));
        }
        rig_end(&g);
    }
}

static void chatty_lane_evicts_nothing_from_another(void)
{
    rig g;
    rig_start(&g, 64 * KIB);
    rig_add_steady(g.r, 0, 50, 1000, false);
    for (int line = 0; line < 5000; line++) {
        CHECK(ring_append(g.r, RING_LOG, &(ring_record){.time_ns = line, .size = 9, .data = "log\0a line"}, NULL));
    }
    rig_reopen(&g);
    check_holds(g.r, 0, 50);
    check_header(&g, RIG_HEADER);
    rig_end(&g);
}

static void damage_costs_only_the_records_that_it_touches(void)
{
    enum { SIZE = 1000, BYTES = SIZE + RING_RECORD_HEAD, COUNT = 150, LANE = 128 * 1024, KEPT = LANE / BYTES };
    for (uint64_t seed = 0; seed < 40; seed++) {
        uint64_t chance = seed;
        rig g;
        rig_start(&g, LANE);
        rig_add_steady(g.r, 0, COUNT, SIZE, false);
        size_t size;
        uint8_t *file = read_file(&g, &size);
        bool hit[LANE / RING_CELL] = {false};
        for (uint32_t wounds = chance_between(&chance, 1, 6); wounds > 0; wounds--) {
            uint32_t length = chance_between(&chance, 1, seed % 2 ? 8 : 5000);
            for (uint32_t at = chance_between(&chance, 0, LANE - length); length > 0; at++, length--) {
                file[RING_FIRST_LANE + at] += (uint8_t)chance_between(&chance, 1, 40);
                hit[at / RING_CELL] = true;
            }
        }
        poke(&g, RING_FIRST_LANE, file + RING_FIRST_LANE, LANE);
        rig_reopen(&g);
        const listing *found = list(g.r);
        uint32_t listed = 0;
        for (uint32_t number = COUNT - KEPT; number < COUNT; number++) {
            bool whole = true;
            for (uint32_t at = number * BYTES; at < (number + 1) * BYTES; at += RING_CELL) {
                whole = whole && !hit[at % LANE / RING_CELL];
            }
            CHECK(!whole || (listed < found->count && found->numbers[listed++] == number));
        }
        CHECK(listed == found->count);
        free(file);
        rig_end(&g);
    }
}

/* The disk holds any mixture of the pages as they were at the last sync and as they are now. */
static void power_cut_keeps_what_was_synced(void)
{
    static char headers[6][3 * RING_PAGE];
    for (uint64_t seed = 0; seed < 12; seed++) {
        uint64_t chance = seed;
        rig g;
        rig_start(&g, 256 * KIB);
        size_t size;
        uint8_t *synced = NULL;
        uint32_t last_synced = chance_between(&chance, 0, 2);
        for (uint32_t i = 0; i < COUNT_OF(headers); i++) {
            memset(headers[i], 'a' + (int)i, sizeof headers[i] - 1);
            CHECK(ring_write_header(g.r, headers[i], strlen(headers[i]), NULL));
            rig_add_steady(g.r, 20 * i, 20 * i + 20, 1500, false);
            if (i == last_synced) {
                CHECK(ring_sync(g.r, NULL));
                synced = read_file(&g, &size);
            }
        }
        for (size_t page = 0; page < size; page += RING_PAGE) {
            if (chance_next(&chance) & 1) {
                poke(&g, page, synced + page, RING_PAGE);
            }
        }
        rig_reopen(&g);
        char *header = ring_read_header(g.r, NULL, NULL);
        CHECK(header && header[0] >= 'a' + (int)last_synced && strcmp(header, headers[header[0] - 'a']) == 0);
        uint32_t last_frame = 20 * last_synced + 19;
        CHECK(list(g.r)->numbers[last_frame] == last_frame);
        rig_add_steady(g.r, 200, 201, 1500, false);
        const listing *found = list(g.r);
        CHECK(found->numbers[found->count - 1] == 200);
        free(header);
        free(synced);
        rig_end(&g);
    }
}

static void any_one_copy_of_the_header_is_enough(void)
{
    static const uint8_t zeros[RING_PAGE];
    for (int spared = 0; spared <= RING_SLOTS; spared++) {
        rig g;
        rig_start(&g, 64 * KIB);
        rig_add_steady(g.r, 0, 20, 1000, false);
        for (int slot = 0; slot < RING_SLOTS; slot++) {
            poke(&g, (uint64_t)slot * RING_SLOT_BYTES, zeros, slot == spared ? 0 : sizeof zeros);
        }
        if (spared < RING_SLOTS) {
            rig_reopen(&g);
            check_holds(g.r, 0, 20);
            check_header(&g, RIG_HEADER);
        } else {
            ring_close(g.r);
            CHECK(ring_open(g.ring_path, &g.r, &g.why) == RING_DAMAGED && !g.r && strstr(g.why.text, "damaged"));
        }
        rig_end(&g);
    }
}

static void header_is_the_newest_and_has_a_limit(void)
{
    static char large[RING_MAX_HEADER + 1];
    memset(large, 'x', RING_MAX_HEADER);
    rig g;
    rig_start(&g, 64 * KIB);
    rig_add_steady(g.r, 0, 20, 1000, false);
    const char *const headers[] = {"one", large, "", large, large, "six", "seven"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        CHECK(ring_write_header(g.r, headers[i], strlen(headers[i]), NULL));
        CHECK(!ring_write_header(g.r, large, sizeof large, &g.why) && strstr(g.why.text, g.ring_path));
        if (i % 3 == 1) {
            rig_reopen(&g);
        }
        check_header(&g, headers[i]);
    }
    check_holds(g.r, 0, 20);
    rig_end(&g);
}

static void file_cut_short_keeps_its_front_and_records_on(void)
{
    rig g;
    rig_start(&g, 64 * KIB);
    rig_add_steady(g.r, 0, 50, 992, false);
    os_file *file = os_file_open(g.ring_path, OS_OPEN_UPDATE);
    CHECK(file && os_file_truncate(file, RING_FIRST_LANE + 30 * KIB + 500));
    os_file_close(file);
    rig_reopen(&g);
    check_holds(g.r, 0, 30);
    rig_add_steady(g.r, 50, 60, 992, true);
    CHECK(list(g.r)->count == 40);
    rig_end(&g);
}

static void wipe_leaves_no_trace_on_the_disk(void)
{
    for (int round = 0; round < 4; round++) {
        rig g;
        rig_start(&g, 128 * KIB);
        rig_add_steady(g.r, 0, round % 2 ? 300 : 30, 1000, true);
        if (round >= 2) {
            rig_reopen(&g);
        }
        CHECK(ring_wipe(g.r, NULL));
        check_holds(g.r, 0, 0);
        CHECK(ring_newest_ns(g.r) == 0);
        size_t size;
        uint8_t *file = read_file(&g, &size);
        for (size_t at = RING_FIRST_LANE; at < size; at++) {
            CHECK(file[at] == 0);
        }
        free(file);
        rig_add_steady(g.r, 400, 410, 1000, false);
        check_holds(g.r, 400, 410);
        rig_reopen(&g);
        check_holds(g.r, 400, 410);
        check_header(&g, RIG_HEADER);
        rig_end(&g);
    }
}

static void open_tells_live_missing_and_newer_rings_apart(void)
{
    rig g;
    ring *other;
    rig_start(&g, 64 * KIB);
    CHECK(ring_open(g.ring_path, &other, &g.why) == RING_LIVE && !other);
    CHECK(!ring_create(g.ring_path, (uint64_t[RING_LANES]){0}, "", 0, &g.why) && strstr(g.why.text, "exists"));
    poke(&g, 8, &(uint8_t){RING_VERSION + 1}, 1);
    rig_reopen(&g); /* one slot alone that says so is damage */
    ring_close(g.r);
    for (int slot = 1; slot < RING_SLOTS; slot++) {
        poke(&g, (uint64_t)slot * RING_SLOT_BYTES + 8, &(uint8_t){RING_VERSION + 1}, 1);
    }
    CHECK(ring_open(g.ring_path, &g.r, &g.why) == RING_NEWER && strstr(g.why.text, "later version"));
    rig_end(&g);

    rig_start(&g, 64 * KIB);
    CHECK(ring_delete(g.r, NULL));
    CHECK(ring_open(g.ring_path, &g.r, &g.why) == RING_MISSING);
    CHECK(path_write_all(g.ring_path, "", 0, false) && ring_open(g.ring_path, &g.r, &g.why) == RING_DAMAGED);
    rig_end(&g);
}

static bool count_gap(void *gaps, const ring_place *place, bool unbroken)
{
    (void)place;
    *(int *)gaps += !unbroken;
    return true;
}

static void record_too_large_is_refused_and_leaves_a_gap(void)
{
    static const uint8_t data[16 * 1024];
    rig g;
    rig_start(&g, sizeof data);
    rig_add_steady(g.r, 0, 3, 1000, false);
    CHECK(!ring_append(g.r, RING_VIDEO, &(ring_record){.size = sizeof data, .data = data}, &g.why));
    CHECK(strstr(g.why.text, "too large"));
    rig_add_steady(g.r, 3, 6, 1000, false);
    check_holds(g.r, 0, 6);
    int gaps = 0;
    CHECK(ring_each_back(g.r, RING_VIDEO, count_gap, &gaps, NULL) && gaps == 1);
    rig_end(&g);
}

int main(void)
{
    RUN(checksum_is_the_common_crc_32);
    RUN(newest_records_survive_wraps_and_restarts);
    RUN(chatty_lane_evicts_nothing_from_another);
    RUN(damage_costs_only_the_records_that_it_touches);
    RUN(power_cut_keeps_what_was_synced);
    RUN(any_one_copy_of_the_header_is_enough);
    RUN(header_is_the_newest_and_has_a_limit);
    RUN(file_cut_short_keeps_its_front_and_records_on);
    RUN(wipe_leaves_no_trace_on_the_disk);
    RUN(open_tells_live_missing_and_newer_rings_apart);
    RUN(record_too_large_is_refused_and_leaves_a_gap);
    return 0;
}
