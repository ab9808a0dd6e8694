/* The table of sections, through which the channel grows without a new version. */
#include "channel/layout.h"

enum { TABLE_BYTES = 1024, SECTION_ALIGNMENT = 64 };
_Static_assert(CELL_WORDS(MOST_SECTIONS * sizeof(section_entry)) * 8 <= TABLE_BYTES, "the table must fit");

static const uint32_t section_sizes[SECTION_KINDS] = {
    [SECTION_SETTINGS] = sizeof(settings_section),     [SECTION_RECORDER] = sizeof(recorder_section),
    [SECTION_CONSENT] = sizeof(consent_section),       [SECTION_KEPT_TAGS] = sizeof(kept_tags_section),
    [SECTION_FAULTS] = sizeof(faults_section),         [SECTION_THREADS] = sizeof(threads_section),
    [SECTION_EXCEPTIONS] = sizeof(exceptions_section), [SECTION_WORDS] = sizeof(words_section),
    [SECTION_TIMEOUT] = sizeof(timeout_section),       [SECTION_INPUT] = sizeof(input_section),
    [SECTION_SWAPS] = sizeof(swaps_section),           [SECTION_OUTSIDE] = sizeof(outside_section)};

/* Returns where the last section ends. */
static uint32_t plan(section_entry entries[SECTION_KINDS])
{
    uint32_t offset = TABLE_BYTES;
    for (uint32_t kind = 0; kind < SECTION_KINDS; kind++) {
        entries[kind] = (section_entry){kind, offset, section_sizes[kind]};
        offset += (section_sizes[kind] + SECTION_ALIGNMENT - 1) / SECTION_ALIGNMENT * SECTION_ALIGNMENT;
    }
    return offset;
}

size_t sections_size(void)
{
    section_entry entries[SECTION_KINDS];
    return plan(entries);
}

void sections_create(channel *c, void *table)
{
    section_entry entries[SECTION_KINDS];
    size_t size = plan(entries);
    cell_write(table, 0, entries, sizeof entries);
    sections_find(c, table, size);
}

void sections_find(channel *c, void *table, size_t size)
{
    section_entry entries[MOST_SECTIONS];
    size_t length;
    if (size < TABLE_BYTES || !cell_read(table, 0, entries, sizeof entries, &length)) {
        return;
    }
    for (const section_entry *e = entries; e < entries + length / sizeof *e; e++) {
        if (e->kind < SECTION_KINDS && e->size >= section_sizes[e->kind] && e->offset >= TABLE_BYTES &&
            e->offset % SECTION_ALIGNMENT == 0 && (uint64_t)e->offset + e->size <= size) {
            c->sections[e->kind] = (char *)table + e->offset;
        }
    }
}
