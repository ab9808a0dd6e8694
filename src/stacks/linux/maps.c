/* The text of /proc/PID/maps, as regions and as the files of code among them. */
#include "stacks/linux/maps.h"

#include <stdlib.h>
#include <string.h>

/* Linkers align segments to 2 MiB at most, so a first page that is further off starts another mapping of the file.
 */
#define WIDEST_GAP (UINT64_C(4) << 20)

typedef struct maps_line {
    region area;
    uint64_t offset, inode;
    char *path;
} maps_line;

static bool read_number(char **text, int base, char then, uint64_t *out)
{
    char *start = *text;
    *out = strtoull(start, text, base);
    if (*text == start || (**text != then && **text)) {
        return false;
    }
    *text += **text != '\0';
    return true;
}

static bool read_line(char *text, maps_line *out)
{
    uint64_t device;
    if (!read_number(&text, 16, '-', &out->area.start) || !read_number(&text, 16, ' ', &out->area.end) ||
        strnlen(text, 5) < 5) {
        return false;
    }
    out->area.readable = text[0] == 'r';
    out->area.executable = text[2] == 'x';
    text += 5;
    bool whole = read_number(&text, 16, ' ', &out->offset) && read_number(&text, 16, ':', &device) &&
                 read_number(&text, 16, ' ', &device) && read_number(&text, 10, ' ', &out->inode);
    out->path = text + strspn(text, " ");
    return whole && out->area.start < out->area.end;
}

/* False for memory that is no file on a disk, such as a JIT compiler's. */
static bool as_file(const maps_line *line, mapped_file *out)
{
    static const char deleted[] = " (deleted)";
    *out = (mapped_file){.path = line->path,
                         .base = line->area.start,
                         .size = line->area.end - line->area.start,
                         .inode = line->inode};
    if (strcmp(line->path, "[vdso]") == 0) {
        out->path = VDSO_NAME;
        return true;
    }
    out->deleted = text_ends_with(line->path, deleted);
    if (out->deleted) {
        line->path[strlen(line->path) - strlen(deleted)] = '\0';
    }
    return line->path[0] == '/' && !text_starts_with(line->path, "/memfd:") &&
           strcmp(line->path, "/dev/zero") != 0;
}

typedef struct open_file {
    mapped_file file;
    bool has_code;
} open_file;

static void close_file(address_space *space, open_file *open)
{
    if (open->has_code && space->file_count < STACKS_MAX_MODULES) {
        space->files[space->file_count++] = open->file;
    } else if (open->has_code) {
        space->has_more_files = true;
    }
    *open = (open_file){0};
}

static void add_line(address_space *space, open_file *open, const maps_line *line)
{
    space->regions[space->region_count++] = line->area;
    mapped_file part;
    if (!as_file(line, &part)) {
        return;
    }
    mapped_file *file = &open->file;
    if (file->path && file->inode == part.inode && strcmp(file->path, part.path) == 0 &&
        (line->offset != 0 || part.base - (file->base + file->size) <= WIDEST_GAP)) {
        file->size = line->area.end - file->base;
    } else {
        close_file(space, open);
        *file = part;
    }
    open->has_code = open->has_code || line->area.executable;
}

bool address_space_parse(address_space *space, const char *text, size_t size)
{
    size_t lines = 1;
    for (size_t i = 0; i < size; i++) {
        lines += text[i] == '\n';
    }
    *space = (address_space){
        .regions = calloc(lines, sizeof(region)),
        .files = calloc(lines < STACKS_MAX_MODULES ? lines : STACKS_MAX_MODULES, sizeof(mapped_file)),
        .text = calloc(1, size + 1)};
    if (!space->regions || !space->files || !space->text) {
        address_space_free(space);
        return false;
    }
    if (size > 0) {
        memcpy(space->text, text, size);
    }
    open_file open = {0};
    uint64_t reached = 0;
    for (char *start = space->text, *end; (end = strchr(start, '\n')) != NULL; start = end + 1) {
        *end = '\0';
        maps_line line;
        if (read_line(start, &line) && line.area.start >= reached) {
            reached = line.area.end;
            add_line(space, &open, &line);
        }
    }
    close_file(space, &open);
    return true;
}

void address_space_free(address_space *space)
{
    free(space->regions);
    free(space->files);
    free(space->text);
    *space = (address_space){0};
}

const region *address_space_from(const address_space *space, uint64_t address)
{
    size_t low = 0;
    for (size_t high = space->region_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (space->regions[middle].end <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < space->region_count ? &space->regions[low] : NULL;
}

bool address_space_is_code(const address_space *space, uint64_t address)
{
    const region *found = address_space_from(space, address);
    return found && found->start <= address && found->executable;
}
