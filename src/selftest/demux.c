/* Takes the pictures out of a plain MP4 that has no sound. */
#include "selftest/demux.h"

#include <libavutil/intreadwrite.h>
#include <string.h>

/* The fixed fields that come before what we want of a box. */
enum { BOX_HEADER = 8, STSD_FIELDS = 8, AVC1_FIELDS = 78, STSZ_FIELDS = 12, STCO_FIELDS = 8 };

static demux_span after(demux_span span, size_t skipped)
{
    return span.data && skipped <= span.size ? (demux_span){span.data + skipped, span.size - skipped}
                                             : (demux_span){0};
}

/* The contents of the first box of this type. */
static demux_span inside(demux_span boxes, const char *type)
{
    while (boxes.size >= BOX_HEADER) {
        uint32_t size = AV_RB32(boxes.data);
        if (size < BOX_HEADER || size > boxes.size) {
            break;
        }
        if (memcmp(boxes.data + 4, type, 4) == 0) {
            return (demux_span){boxes.data + BOX_HEADER, size - BOX_HEADER};
        }
        boxes = after(boxes, size);
    }
    return (demux_span){0};
}

bool demux_start(demuxer *d, demux_span file, problem *why)
{
    demux_span tables = inside(inside(inside(inside(inside(file, "moov"), "trak"), "mdia"), "minf"), "stbl");
    demux_span entry = inside(after(inside(tables, "stsd"), STSD_FIELDS), "avc1");
    demux_span chunks = after(inside(tables, "stco"), STCO_FIELDS);
    /* With one track, every picture follows the one before. */
    *d = (demuxer){.config = inside(after(entry, AVC1_FIELDS), "avcC"),
                   .sizes = after(inside(tables, "stsz"), STSZ_FIELDS),
                   .media = chunks.size >= 4 ? after(file, AV_RB32(chunks.data)) : (demux_span){0}};
    return (d->config.data && d->sizes.data && d->media.data) ||
           problem_set(why, "the clip is not an MP4 of H.264");
}

bool demux_next(demuxer *d, demux_span *picture, problem *why)
{
    *picture = (demux_span){0};
    if (d->sizes.size < 4) {
        return true;
    }
    uint32_t size = AV_RB32(d->sizes.data);
    if (size == 0 || size > d->media.size) {
        return problem_set(why, "the clip is cut short");
    }
    *picture = (demux_span){d->media.data, size};
    d->sizes = after(d->sizes, 4);
    d->media = after(d->media, size);
    return true;
}
