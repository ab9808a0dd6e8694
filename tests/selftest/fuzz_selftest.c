/* Any bytes as a clip, and as a game's output: pictures lie inside the file, and what is heard is printable. */
#include "selftest/demux.h"
#include "selftest/testimony.h"
#include "support/fuzz.h"

typedef struct bytes {
    uint8_t data[512];
    size_t size;
} bytes;

static bytes joined(bytes first, bytes second)
{
    memcpy(first.data + first.size, second.data, second.size);
    first.size += second.size;
    return first;
}

/* `fields` zeros come before the contents. */
static bytes box(const char *type, size_t fields, bytes contents)
{
    bytes head = {.size = 8 + fields};
    head.data[2] = (uint8_t)((head.size + contents.size) >> 8);
    head.data[3] = (uint8_t)(head.size + contents.size);
    memcpy(head.data + 4, type, 4);
    return joined(head, contents);
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const char lines[] = "selftest step: opening\r\nMESA: \x1b[1mwarning\nselftest failure: lost\n";
    add(lines, sizeof lines - 1);
    bytes entry = box("stsd", 8, box("avc1", 78, box("avcC", 7, (bytes){0})));
    bytes places =
        joined(box("stsz", 12, (bytes){{0, 0, 0, 5, 0, 0, 0, 3}, 8}), box("stco", 8, (bytes){{0, 0, 0, 8}, 4}));
    bytes tables = box("stbl", 0, joined(entry, places));
    bytes file =
        joined(box("mdat", 8, (bytes){0}), box("moov", 0, box("trak", 0, box("mdia", 0, box("minf", 0, tables)))));
    CHECK(demux_start(&(demuxer){0}, (demux_span){file.data, file.size}, NULL));
    add(file.data, file.size);
}

static bool is_inside(demux_span span, const uint8_t *data, size_t size)
{
    return span.data >= data && span.size <= size && (size_t)(span.data - data) <= size - span.size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    demuxer clip;
    if (demux_start(&clip, (demux_span){data, size}, NULL)) {
        CHECK(is_inside(clip.config, data, size));
        for (demux_span picture; demux_next(&clip, &picture, NULL) && picture.data;) {
            CHECK(picture.size > 0 && is_inside(picture, data, size));
        }
    }
    testimony whole = {0};
    testimony pieces = {0};
    testimony_hear(&whole, (const char *)data, size);
    for (size_t i = 0; i < size; i++) {
        testimony_hear(&pieces, (const char *)data + i, 1);
    }
    CHECK(whole.steps == pieces.steps && strcmp(whole.stray, pieces.stray) == 0 && !strchr(whole.stray, '\x1b'));
    for (size_t kind = 0; kind < TOLD_KINDS; kind++) {
        CHECK(strcmp(whole.told[kind], pieces.told[kind]) == 0 && !strchr(whole.told[kind], '\x1b'));
    }
    return 0;
}
