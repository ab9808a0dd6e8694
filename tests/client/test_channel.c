/* The channel's primitives and its frame slots. */
#include "channel/frames.h"
#include "channel/tables.h"
#include "client/fixture.h"

static void the_layout_is_that_of_version_1(void)
{
    /* If these move, programs of different releases no longer understand each other: add a section instead. */
    CHECK_THAT(CHANNEL_VERSION == 1 && sizeof(channel_layout) == 3330496, "%zu", sizeof(channel_layout));
    CHECK_THAT(offsetof(channel_layout, slots) == 184008, "%zu", offsetof(channel_layout, slots));
    CHECK_THAT(SETTINGS_FIRST_SIZE == 14880, "%zu", SETTINGS_FIRST_SIZE);
}

static void no_fill_pattern_passes_for_data(void)
{
    for (int fill = 0; fill < 256; fill++) {
        shared_word words[BOARD_WORDS(int64_t)];
        int64_t value;
        size_t size;
        for (size_t i = 0; i < COUNT_OF(words); i++) {
            words[i] = (uint64_t)fill * UINT64_C(0x0101010101010101);
        }
        CHECK(sealed_load(words, 7) == 7 && !board_read(words, &value, sizeof value));
        CHECK(!cell_read(words, 0, &value, sizeof value, &size));
    }
}

static void any_flipped_bit_breaks_a_cell(void)
{
    shared_word cell[CELL_WORDS(21)];
    char out[21];
    cell_write(cell, 5, "twenty bytes of text", sizeof out);
    CHECK(cell_read(cell, 5, out, sizeof out, NULL) && strcmp(out, "twenty bytes of text") == 0);
    CHECK(!cell_read(cell, 6, out, sizeof out, NULL));
    for (size_t bit = 0; bit < 64 * COUNT_OF(cell); bit++) {
        cell[bit / 64] ^= UINT64_C(1) << bit % 64;
        CHECK(!cell_read(cell, 5, out, sizeof out, NULL));
        cell[bit / 64] ^= UINT64_C(1) << bit % 64;
    }
}

static void a_queue_keeps_the_newest_and_counts_the_rest(void)
{
    static shared_word words[QUEUE_WORDS(8, sizeof(uint64_t))];
    queue q = {words, 8, sizeof(uint64_t)};
    queue_reader reader = queue_open(q);
    uint64_t chance = 1;
    uint64_t pushed = 0;
    uint64_t popped = 0;
    for (int round = 0; round < 2000; round++) {
        for (uint32_t count = chance_between(&chance, 0, 12); count > 0; count--, pushed++) {
            queue_push(q, &pushed, sizeof pushed);
        }
        uint64_t value;
        size_t size;
        for (uint32_t count = chance_between(&chance, 0, 12);
             count > 0 && queue_pop(&reader, 1, false, &value, &size); count--) {
            CHECK(value == popped++ + reader.lost && pushed - value <= q.entries);
        }
    }
    CHECK(reader.lost > 0 && queue_open(q).next == reader.next);
}

static void a_dead_writer_holds_up_a_queue_only_for_a_moment(void)
{
    static shared_word words[QUEUE_WORDS(8, 1)];
    queue q = {words, 8, 1};
    queue_reader reader = queue_open(q);
    char value;
    size_t size;
    words[0]++;
    queue_push(q, "x", 1);
    CHECK(!queue_pop(&reader, NS_PER_SECOND, false, &value, &size));
    CHECK(queue_pop(&reader, 2 * NS_PER_SECOND, false, &value, &size) && value == 'x' && reader.lost == 1);
}

static void publish(channel *c, int64_t time_ns)
{
    frame_claim claim;
    CHECK(frames_claim(c, 0, &claim));
    frames_publish(c, claim, time_ns);
}

static void a_full_channel_gives_up_its_oldest_unread_frame(void)
{
    channel *c = small_channel(false);
    frame_claim reading;
    frame_claim claim;
    int64_t time_ns;
    publish(c, 1);
    CHECK(frames_take(c, 100, &reading, &time_ns));
    for (int64_t time = 2; time <= 40; time++) {
        publish(c, time);
    }
    CHECK(c->shared->dropped == 40 - c->frames.slot_count && !frames_take(c, 10, &claim, &time_ns));
    for (int64_t expected = 42 - c->frames.slot_count; expected <= 40; expected++) {
        CHECK(frames_take(c, 100, &claim, &time_ns) && time_ns == expected && claim.slot != reading.slot);
        frames_release(c, claim);
    }
    /* The frame that a dead recorder was reading goes to the next one. */
    frames_resume(c);
    CHECK(frames_take(c, 100, &claim, &time_ns) && time_ns == 1 && !frames_take(c, 100, &claim, &time_ns));
    channel_close(c);
}

static void slots_of_a_dead_member_come_back(void)
{
    channel *c = small_channel(false);
    frame_claim claim;
    for (uint32_t i = 0; i < c->frames.slot_count; i++) {
        CHECK(frames_claim(c, 3, &claim));
    }
    frames_forget_member(c, 2);
    CHECK(!frames_claim(c, 0, &claim));
    frames_forget_member(c, 3);
    CHECK(frames_claim(c, 0, &claim));
    channel_close(c);
}

static void an_abandoned_lock_is_taken_over(void)
{
    channel *c = small_channel(false);
    channel_tag tag;
    channel_lock(c);
    CHECK(tables_set_tag(c, "key", "value") == CRASHCAM_OK && tables_read_tag(c, 0, &tag));
    channel_close(c);
}

static void tables_state_their_limits(void)
{
    channel *c = small_channel(false);
    char key[16];
    for (int i = 0; i <= CRASHCAM_MAX_TAGS; i++) {
        text_format(key, sizeof key, "%d", i);
        CHECK(tables_set_tag(c, key, "x") == (i < CRASHCAM_MAX_TAGS ? CRASHCAM_OK : CRASHCAM_ERROR_LIMIT));
        CHECK(tables_attach(c, key) == (i < CRASHCAM_MAX_ATTACHMENTS ? CRASHCAM_OK : CRASHCAM_ERROR_LIMIT));
    }
    CHECK(tables_set_tag(c, "9", "changed") == CRASHCAM_OK && tables_attach(c, "9") == CRASHCAM_OK);
    CHECK(tables_set_tag(c, "5", NULL) == CRASHCAM_OK && tables_set_tag(c, "new", "x") == CRASHCAM_OK);
    CHECK(tables_set_tag(c, "a key of more than thirty-two bytes", "x") == CRASHCAM_ERROR_LIMIT);
    channel_tag tag;
    CHECK(tables_read_tag(c, 5, &tag) && strcmp(tag.key, "new") == 0);
    CHECK(tables_read_tag(c, 9, &tag) && strcmp(tag.value, "changed") == 0);
    channel_close(c);
}

static void another_version_is_named(void)
{
    channel *c = small_channel(true);
    problem why;
    channel *other = channel_open(os_shared_name(channel_memory(c)), &why);
    CHECK_THAT(other && other->frames.slot_count == c->frames.slot_count, "%s", why.text);
    channel_close(other);
    c->shared->version++;
    CHECK(!channel_open(os_shared_name(channel_memory(c)), &why) && strstr(why.text, "another version"));
    channel_close(c);
}

static channel *reopen(const channel *c)
{
    problem why;
    channel *other = channel_open(os_shared_name(channel_memory(c)), &why);
    CHECK_THAT(other, "%s", why.text);
    return other;
}

static void later_settings_cross_whether_the_owner_knows_fewer_or_more(void)
{
    channel *c = small_channel(true);
    settings_section *section = c->sections[SECTION_SETTINGS];
    const uint32_t later[64] = {7, [63] = 1};
    const struct {
        size_t size;
        uint32_t clip_limit;
    } cases[] = {{0, 5}, {sizeof later[0], 7}, {sizeof later, 7}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cell_write(section->later, 0, later, cases[i].size);
        channel *other = reopen(c);
        CHECK(settings_clip_limit(channel_settings(other)) == cases[i].clip_limit && !channel_is_older(other));
        channel_close(other);
    }
    channel_close(c);
}

static void only_sections_that_are_known_and_inside_the_memory_are_used(void)
{
    channel *c = small_channel(true);
    const uint32_t end = (uint32_t)sections_size();
    const section_entry entries[] = {
        {SECTION_KINDS, 1024, 64},   {SECTION_CONSENT, end - 128, 128},
        {SECTION_RECORDER, 1024, 4}, {SECTION_RECORDER, 1028, 64},
        {SECTION_RECORDER, 0, 64},   {SECTION_KEPT_TAGS, UINT32_MAX - 63, sizeof(kept_tags_section)}};
    cell_write(section_table(c), 0, entries, sizeof entries);
    channel *other = reopen(c);
    CHECK(other->sections[SECTION_CONSENT] == (char *)section_table(other) + end - 128);
    CHECK(!other->sections[SECTION_RECORDER] && !other->sections[SECTION_KEPT_TAGS] && channel_is_older(other));
    channel_close(other);
    channel_close(c);
}

static void a_channel_with_no_table_works_without_the_new_features(void)
{
    static channel_tag tags[CRASHCAM_MAX_TAGS];
    channel *c = small_channel(true);
    *section_table(c) = 0;
    channel *old = reopen(c);
    CHECK(channel_is_older(old) && settings_clip_limit(channel_settings(old)) == 5);
    CHECK(channel_save(old, 0, NULL, 0) == CRASHCAM_OK && !channel_tags_at_save(c, 1, tags));
    channel_set_upload_allowed(old, true, true);
    CHECK(channel_upload_allowed(c, false) && !channel_consent_is_stored(c, true));
    channel_close(old);
    channel_close(c);
}

int main(void)
{
    RUN(the_layout_is_that_of_version_1);
    RUN(no_fill_pattern_passes_for_data);
    RUN(any_flipped_bit_breaks_a_cell);
    RUN(a_queue_keeps_the_newest_and_counts_the_rest);
    RUN(a_dead_writer_holds_up_a_queue_only_for_a_moment);
    RUN(a_full_channel_gives_up_its_oldest_unread_frame);
    RUN(slots_of_a_dead_member_come_back);
    RUN(an_abandoned_lock_is_taken_over);
    RUN(tables_state_their_limits);
    RUN(another_version_is_named);
    RUN(later_settings_cross_whether_the_owner_knows_fewer_or_more);
    RUN(only_sections_that_are_known_and_inside_the_memory_are_used);
    RUN(a_channel_with_no_table_works_without_the_new_features);
    return 0;
}
