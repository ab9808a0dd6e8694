/* Any bytes as a ring's header: they are refused with a reason, or give a recording that can be stored again. */
#include "report/scene.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static recording first, second;
    problem why = {""};
    if (!recording_from_header((const char *)data, size, &first, &why)) {
        CHECK(why.text[0]);
        return 0;
    }
    size_t sizes[2];
    char *header = recording_to_header(&first, &sizes[0]);
    CHECK(header && sizes[0] <= RING_MAX_HEADER);
    CHECK_THAT(recording_from_header(header, sizes[0], &second, &why), "%s", why.text);
    char *again = recording_to_header(&second, &sizes[1]);
    CHECK(again && strcmp(header, again) == 0);
    free(header);
    free(again);
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    recording *rec = scene_recording("/games/out");
    text_copy(rec->settings.id, sizeof rec->settings.id, "6f1c0c1e9a7b4d52b0f3a8e4c2d19b77");
    text_copy(rec->settings.sentry_dsn, sizeof rec->settings.sentry_dsn, SCENE_DSN);
    rec->owner = (os_process){.birth = 123456789, .pid = 42};
    rec->settings.masks[rec->settings.mask_count++] = (crashcam_rect){0.1f, 0.8f, 0.4f, 0.2f};
    rec->tags[rec->tag_count++] = (recording_tag){"level", "the \"caves\"\n"};
    text_copy(rec->attachments[rec->attachment_count++], OS_PATH_SIZE, "/games/caf\xe9.log");
    text_copy(rec->notes[rec->note_count++], sizeof rec->notes[0], "caf\xc3\xa9");
    size_t size;
    char *header = recording_to_header(rec, &size);
    CHECK(header);
    add(header, size);
    free(header);
    free(rec);
}
