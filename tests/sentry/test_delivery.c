/* The two files of a report that the game's side reads: sentry.state, and the start of report.json. */
#include "store/consent.h"
#include "store/date.h"
#include "store/delivery.h"
#include "store/report_facts.h"
#include "support/check.h"

static char *read_sample(void)
{
    char *sample = path_read_all(SAMPLES "/outbox-1.state", 1000, NULL);
    CHECK(sample);
    return sample;
}

static void state_of_version_1_is_read_and_written_back_the_same(void)
{
    char *sample = read_sample();
    delivery d;
    CHECK(delivery_parse(sample, &d) && delivery_state_of(&d) == DELIVERY_QUEUED);
    CHECK(d.fates[PART_EVENT] == FATE_SENT && d.fates[PART_REPLAY] == FATE_WAITING && d.attempts == 2);
    CHECK(text_ends_with(d.dsn, "@sentry.invalid/42") && text_ends_with(d.notes[PART_REPLAY], "for 30 s"));

    char folder[OS_PATH_SIZE];
    char path[OS_PATH_SIZE];
    scratch_directory(folder);
    CHECK(delivery_write(folder, &d, NULL) && path_join(path, sizeof path, folder, "sentry.state"));
    char *written = path_read_all(path, 1000, NULL);
    CHECK(written && strcmp(written, sample) == 0);
    free(written);
    free(sample);
    CHECK(path_remove_tree(folder));
}

static void release_is_stored_with_the_directorys_count_of_withdrawals(void)
{
    char directory[OS_PATH_SIZE];
    char path[OS_PATH_SIZE];
    scratch_directory(directory);
    size_t size;
    char *sample = path_read_all(SAMPLES "/consent-1.bin", 100, &size);
    CHECK(sample && path_join(path, sizeof path, directory, CONSENT_FILE) &&
          path_write_all(path, sample, size, false));
    free(sample);
    CHECK(consent_read(directory).held && consent_read(directory).withdrawals == 3);

    delivery d = {.dsn = "https://abc@sentry.invalid/42", .gate = GATE_HELD};
    CHECK(delivery_release(&d, directory, NULL, NULL) && delivery_write(directory, &d, NULL));
    CHECK(delivery_read(directory, &d) == DELIVERY_QUEUED && d.released && d.released_at == 3);
    CHECK(path_remove_tree(directory));
}

static void lines_that_were_added_to_version_1_are_read(void)
{
    char *sample = path_read_all(SAMPLES "/outbox-1-released.state", 1000, NULL);
    delivery d;
    CHECK(sample && delivery_parse(sample, &d));
    CHECK(d.released && d.released_at == 3 && d.clip_limit == 5 && d.clip == CLIP_COUNTED);
    CHECK(!d.choices.has_send && !d.choices.has_sample);
    free(sample);
    sample = path_read_all(SAMPLES "/outbox-1-chosen.state", 1000, NULL);
    CHECK(sample && delivery_parse(sample, &d) && d.clip == CLIP_DECLINED);
    CHECK(d.choices.has_send && d.choices.send == CRASHCAM_SEND_REPLAY);
    CHECK(d.choices.has_sample && d.choices.sample == DELIVERY_WHOLE_SAMPLE / 4);
    free(sample);
}

static void state_that_is_cut_short_is_never_taken_for_another(void)
{
    char *sample = read_sample();
    for (size_t length = strlen(sample); length-- > 0;) {
        sample[length] = '\0';
        delivery d;
        CHECK(!delivery_parse(sample, &d) || (d.fates[PART_EVENT] == FATE_SENT && text_ends_with(d.dsn, "/42")));
    }
    free(sample);
}

static void note_cannot_add_a_line_to_the_state(void)
{
    char folder[OS_PATH_SIZE];
    scratch_directory(folder);
    delivery d = {.dsn = "https://abc@sentry.invalid/42", .gate = GATE_HELD};
    delivery_set_note(&d, PART_EVENT, "x\nreplay-note forged\n");
    CHECK(delivery_write(folder, &d, NULL) && delivery_read(folder, &d) == DELIVERY_HELD);
    CHECK(d.notes[PART_REPLAY][0] == '\0');
    CHECK(path_remove_tree(folder));
}

static void facts_are_only_the_outermost_fields(void)
{
    report_facts s;
    CHECK(report_facts_parse("{\"program\": \"a\\\", \\\"reason\\\": \\\"x{[\\\\\", \"signal\": \"reason\",\n"
                             " \"tags\": {\"reason\": \"no\"}, \"reason\"\t:\t\"hang\",\n"
                             " \"time\": \"2026-01-31T12:00:00.123Z\", \"marks\": [{\"te",
                             &s));
    CHECK(strcmp(s.reason, "hang") == 0 && s.time_ms == INT64_C(1769860800123));
    CHECK(!report_facts_parse("{\"time\": \"2026-01-31T12:00:00.123Z\", \"reason\": \"cra", &s));
    CHECK(!report_facts_parse("{\"time\": \"2026-02-30T12:00:00.123Z\", \"reason\": \"crash\"}", &s));
}

static void every_date_is_read_back(void)
{
    uint64_t chance = 5;
    for (int round = 0; round < 200; round++) {
        int64_t wall_ms = round ? (int64_t)(chance_next(&chance) >> 20) : 0;
        char text[DATE_SIZE];
        date_text(wall_ms, text);
        int64_t read_ms;
        CHECK_THAT(date_parse(text, &read_ms) && read_ms == wall_ms, "%s", text);
    }
}

int main(void)
{
    RUN(state_of_version_1_is_read_and_written_back_the_same);
    RUN(release_is_stored_with_the_directorys_count_of_withdrawals);
    RUN(lines_that_were_added_to_version_1_are_read);
    RUN(state_that_is_cut_short_is_never_taken_for_another);
    RUN(note_cannot_add_a_line_to_the_state);
    RUN(facts_are_only_the_outermost_fields);
    RUN(every_date_is_read_back);
    return 0;
}
