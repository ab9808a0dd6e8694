/* The count of a directory's uploaded clips. */
#include "sentry/clip_limit.h"
#include "sentry/shared_file.h"
#include "support/check.h"

#define SAMPLE_MS INT64_C(1769860800123)

static void clip_counts_for_an_hour_and_for_its_title_only(void)
{
    char directory[OS_PATH_SIZE];
    char path[OS_PATH_SIZE];
    scratch_directory(directory);
    char *sample = path_read_all(SAMPLES "/clips-1.txt", 1000, NULL);
    CHECK(sample && path_join(path, sizeof path, directory, CLIP_LIMIT_FILE));
    CHECK(path_write_all(path, sample, strlen(sample), false));
    uint64_t title = shared_file_hash("caves crashed (SIGSEGV)");

    clip_upload second = {SAMPLE_MS + CLIP_LIMIT_SPAN_MS - 1, title};
    CHECK(!clip_limit_claim(directory, second, 1));
    CHECK(clip_limit_claim(directory, second, 2) && !clip_limit_claim(directory, second, 2));
    clip_limit_give_back(directory, second);
    char *written = path_read_all(path, 1000, NULL);
    CHECK(written && strcmp(written, sample) == 0);

    CHECK(clip_limit_claim(directory, (clip_upload){SAMPLE_MS, title + 1}, 1));
    CHECK(clip_limit_claim(directory, (clip_upload){SAMPLE_MS + CLIP_LIMIT_SPAN_MS, title}, 1));
    /* The clock is put back by a day. */
    CHECK(clip_limit_claim(directory, (clip_upload){SAMPLE_MS - 24 * CLIP_LIMIT_SPAN_MS, title}, 1));
    free(written);
    free(sample);
    CHECK(path_remove_tree(directory));
}

static void full_file_forgets_its_oldest(void)
{
    char directory[OS_PATH_SIZE];
    char path[OS_PATH_SIZE];
    scratch_directory(directory);
    static char text[64 * CLIP_LIMIT_MOST_UPLOADS] = "crashcam-clips 1\n";
    size_t size = strlen(text);
    for (unsigned title = 0; title < CLIP_LIMIT_MOST_UPLOADS; title++, size += strlen(text + size)) {
        text_format(text + size, sizeof text - size, "001769860800123 %016x\n", title);
    }
    CHECK(path_join(path, sizeof path, directory, CLIP_LIMIT_FILE) && path_write_all(path, text, size, false));
    CHECK(!clip_limit_claim(directory, (clip_upload){SAMPLE_MS, 0}, 1));
    CHECK(clip_limit_claim(directory, (clip_upload){SAMPLE_MS, UINT64_MAX}, 1));
    CHECK(!clip_limit_claim(directory, (clip_upload){SAMPLE_MS, UINT64_MAX}, 1));
    CHECK(clip_limit_claim(directory, (clip_upload){SAMPLE_MS, 0}, 1));
    CHECK(path_remove_tree(directory));
}

int main(void)
{
    RUN(clip_counts_for_an_hour_and_for_its_title_only);
    RUN(full_file_forgets_its_oldest);
    return 0;
}
