/* Reads and writes sentry-clips: a line that gives the version, then a line of fixed width for each upload. */
#include "sentry/clip_limit.h"

#include "os/text.h"
#include "sentry/shared_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_LINE "crashcam-clips 1\n"
#define LINE_FORMAT "%015" PRId64 " %016" PRIx64 "\n"
enum {
    TIME_DIGITS = 15,
    HASH_DIGITS = 16,
    LINE_BYTES = TIME_DIGITS + 1 + HASH_DIGITS + 1,
    LARGEST_BYTES = sizeof FIRST_LINE - 1 + (size_t)CLIP_LIMIT_MOST_UPLOADS * LINE_BYTES
};

typedef struct tally {
    os_file *file;
    size_t count;
    clip_upload uploads[CLIP_LIMIT_MOST_UPLOADS];
    char text[LARGEST_BYTES + 1];
} tally;

static bool read_line(const char *line, clip_upload *out)
{
    const char *hash = line + TIME_DIGITS + 1;
    if (strspn(line, "0123456789") != TIME_DIGITS || line[TIME_DIGITS] != ' ' ||
        strspn(hash, "0123456789abcdef") != HASH_DIGITS || hash[HASH_DIGITS] != '\n') {
        return false;
    }
    *out = (clip_upload){strtoll(line, NULL, 10), strtoull(hash, NULL, 16)};
    return true;
}

size_t clip_limit_parse(const char *text, int64_t now_ms, clip_upload out[CLIP_LIMIT_MOST_UPLOADS])
{
    if (!text_starts_with(text, FIRST_LINE)) {
        return 0;
    }
    size_t count = 0;
    for (text += strlen(FIRST_LINE); count < CLIP_LIMIT_MOST_UPLOADS && read_line(text, &out[count]);
         text += LINE_BYTES) {
        /* In both directions, so that a clock that was far ahead does not keep clips back for ever. */
        count += llabs(now_ms - out[count].time_ms) < CLIP_LIMIT_SPAN_MS;
    }
    return count;
}

static void close_tally(tally *t)
{
    os_file_close(t->file);
    free(t);
}

static tally *open_tally(const char *directory, int64_t now_ms)
{
    tally *t = calloc(1, sizeof *t);
    if (!t) {
        return NULL;
    }
    uint64_t size;
    t->file = shared_file_open(directory, CLIP_LIMIT_FILE, OS_OPEN_LOCK_FILE);
    if (!t->file || !os_file_size(t->file, &size) ||
        !os_file_read(t->file, 0, t->text, size < LARGEST_BYTES ? (size_t)size : LARGEST_BYTES)) {
        close_tally(t);
        return NULL;
    }
    t->count = clip_limit_parse(t->text, now_ms, t->uploads);
    return t;
}

static void write_tally(tally *t)
{
    size_t size = strlen(FIRST_LINE);
    text_copy(t->text, sizeof t->text, FIRST_LINE);
    for (size_t i = 0; i < t->count; i++, size += LINE_BYTES) {
        text_format(t->text + size, LINE_BYTES + 1, LINE_FORMAT, t->uploads[i].time_ms, t->uploads[i].title_hash);
    }
    if (os_file_write(t->file, 0, t->text, size)) {
        os_file_truncate(t->file, size);
    }
}

static void forget(tally *t, size_t index)
{
    t->count--;
    memmove(&t->uploads[index], &t->uploads[index + 1], (t->count - index) * sizeof *t->uploads);
}

bool clip_limit_claim(const char *directory, clip_upload upload, uint32_t limit)
{
    tally *t = open_tally(directory, upload.time_ms);
    if (!t) {
        return true;
    }
    uint32_t used = 0;
    for (size_t i = 0; i < t->count; i++) {
        used += t->uploads[i].title_hash == upload.title_hash;
    }
    if (used < limit) {
        if (t->count == CLIP_LIMIT_MOST_UPLOADS) {
            forget(t, 0);
        }
        t->uploads[t->count++] = upload;
        write_tally(t);
    }
    close_tally(t);
    return used < limit;
}

void clip_limit_give_back(const char *directory, clip_upload upload)
{
    tally *t = open_tally(directory, upload.time_ms);
    if (!t) {
        return;
    }
    for (size_t i = 0; i < t->count; i++) {
        if (t->uploads[i].time_ms == upload.time_ms && t->uploads[i].title_hash == upload.title_hash) {
            forget(t, i);
            write_tally(t);
            break;
        }
    }
    close_tally(t);
}
