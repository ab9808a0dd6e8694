/* Copies the files that a game attached into a report's folder. */
#include "report/attachments.h"

#include "os/readers.h"
#include "report/patterns.h"
#include "store/folders.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 256 * 1024, LONGEST_NAME = 200 };

typedef struct source {
    os_file *file;
    uint64_t size;
    bool is_unsized;    /* it states 0 and has more; `size` is then our limit */
    uint64_t allowance; /* how much of it may be copied */
} source;

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Shares the total out evenly, and gives what the small files leave to the large ones. */
static void share_allowance(source *sources, size_t count)
{
    uint64_t left = ATTACHMENTS_MAX_BYTES;
    bool served[CRASHCAM_MAX_ATTACHMENTS] = {false};
    for (size_t waiting = count; waiting > 0; waiting--) {
        size_t smallest = count;
        for (size_t i = 0; i < count; i++) {
            if (!served[i] && (smallest == count || sources[i].size < sources[smallest].size)) {
                smallest = i;
            }
        }
        served[smallest] = true;
        sources[smallest].allowance =
            smaller(smaller(sources[smallest].size, ATTACHMENT_MAX_BYTES), left / waiting);
        left -= sources[smallest].allowance;
    }
}

/* Reports travel between systems, so the name is one that all of them accept. */
static void make_safe_name(char out[LONGEST_NAME + 1], const char *name)
{
    text_copy_utf8(out, LONGEST_NAME + 1, name, strlen(name));
    for (char *c = out; *c; c++) {
        if ((unsigned char)*c < ' ' || strchr("\\/:*?\"<>|", *c) || (!c[1] && (*c == '.' || *c == ' '))) {
            *c = '_';
        }
    }
}

/* Only the file system knows which names it takes for equal, so we try until one is free. */
static os_file *create_copy(const char *folder, attachment *a, char path[OS_PATH_SIZE])
{
    char name[LONGEST_NAME + 1];
    make_safe_name(name, a->name);
    for (unsigned attempt = 1; attempt <= CRASHCAM_MAX_ATTACHMENTS; attempt++) {
        char prefix[16] = "";
        if (attempt > 1) {
            text_format(prefix, sizeof prefix, "%u-", attempt);
        }
        text_format(a->file, sizeof a->file, REPORT_FILES "/%s%s", prefix, name);
        /* Private until it is known that the original is not. */
        os_file *copy =
            path_join(path, OS_PATH_SIZE, folder, a->file) ? os_file_open(path, OS_OPEN_CREATE_PRIVATE) : NULL;
        if (copy || os_error_kind_of(os_last_error()) != OS_ERROR_EXISTS) {
            return copy;
        }
    }
    return NULL;
}

/* Returns how many of `size` bytes there were. A read that meets the end keeps what it got but does not say how
 * much, and a file that the kernel makes up may differ when read again. So the count is taken from the buffer, and
 * only zeros at the end are read twice. */
static size_t read_some(os_file *file, uint64_t offset, char *out, size_t size)
{
    memset(out, 0, size);
    if (os_file_read(file, offset, out, size)) {
        return size;
    }
    size_t got = size;
    while (got > 0 && out[got - 1] == 0) {
        got--;
    }
    while (got < size && os_file_read(file, offset + got, out + got, 1)) {
        got++;
    }
    return got;
}

/* What is appended to the file meanwhile came after the cut, and is left out. */
static bool copy_bytes(const source *from, os_file *to, attachment *a)
{
    char *chunk = malloc(CHUNK_BYTES);
    if (!chunk) {
        return problem_set(&a->trouble, "cannot copy it: out of memory");
    }
    uint64_t start = from->is_unsized ? 0 : from->size - from->allowance;
    bool copied = true;
    for (bool more = true; copied && more && a->bytes < from->allowance;) {
        size_t wanted = (size_t)smaller(from->allowance - a->bytes, CHUNK_BYTES);
        size_t got = read_some(from->file, start + a->bytes, chunk, wanted);
        copied = os_file_write(to, a->bytes, chunk, got) || problem_set_os(&a->trouble, "cannot copy it");
        a->bytes += got;
        more = got == wanted;
    }
    free(chunk);
    return copied;
}

static bool copy_one(const source *from, const char *original, const char *folder, const char *files,
                     attachment *a)
{
    char path[OS_PATH_SIZE];
    os_file *copy = path_make_directories(files) ? create_copy(folder, a, path) : NULL;
    if (!copy) {
        return problem_set_os(&a->trouble, "cannot copy it");
    }
    bool copied = copy_bytes(from, copy, a);
    os_file_close(copy);
    if (copied) {
        /* Where this fails, as on a file system without owners, the copy is as private as it can be. */
        os_copy_readers(original, path);
    } else {
        os_remove_file(path);
    }
    return copied;
}

static bool has_byte_at(os_file *file, uint64_t offset)
{
    char byte;
    return os_file_read(file, offset, &byte, 1);
}

/* A file in /sys always states the size of a page, whatever it holds. */
static bool is_page_of_kernel(const source *from, uint64_t copied_bytes)
{
    enum { SMALLEST_PAGE = 4096, LARGEST_PAGE = 65536 };
    uint64_t size;
    return copied_bytes > 0 && from->size % SMALLEST_PAGE == 0 && from->size <= LARGEST_PAGE &&
           os_file_size(from->file, &size) && size == from->size;
}

static void warn_of_differences(const source *from, const char *path, int64_t ended_ms, attachment *a)
{
    os_file_facts facts;
    if (os_path_facts(path, &facts) && facts.modified_ms > ended_ms) {
        problem_set(&a->trouble, "it changed after the recording ended, so it may be from a later run");
    }
    const char *joint = a->trouble.text[0] ? "; " : "";
    if (from->is_unsized) {
        if (has_byte_at(from->file, a->bytes)) {
            problem_set(&a->trouble, "only its first %" PRIu64 " bytes were kept%s%s", a->bytes, joint,
                        a->trouble.text);
        }
    } else if (a->bytes < from->allowance && !is_page_of_kernel(from, a->bytes)) {
        problem_set(&a->trouble, "it shrank, or could not be read, after %" PRIu64 " bytes were copied%s%s",
                    a->bytes, joint, a->trouble.text);
    } else if (from->allowance < from->size) {
        problem_set(&a->trouble, "only the last %" PRIu64 " of its %" PRIu64 " bytes were kept%s%s",
                    from->allowance, from->size, joint, a->trouble.text);
    }
}

static source open_source(const char *path, attachment *a)
{
    const char *name = path_base_name(path);
    *a = (attachment){0};
    text_copy_utf8(a->name, sizeof a->name, name, strlen(name));
    source s = {.file = os_file_open(path, OS_OPEN_READ)};
    if (!s.file || !os_file_size(s.file, &s.size)) {
        problem_set_os(&a->trouble, "cannot read it");
        if (pattern_is_in(path)) {
            problem_set(&a->trouble, "no file matches it");
        }
        os_file_close(s.file);
        return (source){0};
    }
    if (s.size == 0 && has_byte_at(s.file, 0)) {
        s.is_unsized = true;
        s.size = ATTACHMENT_MAX_UNSIZED_BYTES;
    }
    return s;
}

static void warn_of_left_out(uint32_t count, attachment *a)
{
    if (count > 0) {
        problem_set(&a->trouble,
                    "%s%s%" PRIu32 " older files match too, and were left out: a report holds %d files",
                    a->trouble.text, a->trouble.text[0] ? "; " : "", count, CRASHCAM_MAX_ATTACHMENTS);
    }
}

size_t attachments_copy(const recording *rec, const char *folder, int64_t ended_ms,
                        attachment out[CRASHCAM_MAX_ATTACHMENTS])
{
    chosen_file chosen[CRASHCAM_MAX_ATTACHMENTS];
    size_t count = patterns_choose(rec, chosen);
    char path[OS_PATH_SIZE];
    source sources[CRASHCAM_MAX_ATTACHMENTS];
    for (size_t i = 0; i < count; i++) {
        patterns_path(rec, &chosen[i], path);
        sources[i] = open_source(path, &out[i]);
    }
    share_allowance(sources, count);

    char files[OS_PATH_SIZE];
    path_join(files, sizeof files, folder, REPORT_FILES);
    for (size_t i = 0; i < count; i++) {
        patterns_path(rec, &chosen[i], path);
        if (sources[i].file && copy_one(&sources[i], path, folder, files, &out[i])) {
            warn_of_differences(&sources[i], path, ended_ms, &out[i]);
        } else {
            out[i].file[0] = '\0';
            out[i].bytes = 0;
        }
        warn_of_left_out(chosen[i].left_out, &out[i]);
        os_file_close(sources[i].file);
    }
    return count;
}
