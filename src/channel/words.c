/* Keeps the words of a save until the recorder makes its report. */
#include "channel/words.h"

#include "channel/layout.h"

#include <string.h>

void words_set(channel_words *out, words_source source, const char *title, const char *description)
{
    *out = (channel_words){.source = source};
    text_copy_printable(out->title, sizeof out->title, title ? title : "");
    if (out->title[strspn(out->title, " ")] == '\0') {
        out->title[0] = '\0';
    }
    text_copy_utf8(out->description, sizeof out->description, description, description ? strlen(description) : 0);
}

bool channel_takes_words(const channel *c)
{
    const recorder_section *recorder = c->sections[SECTION_RECORDER];
    return c->sections[SECTION_WORDS] && recorder && sealed_load(&recorder->kinds_known, 0) > SECTION_WORDS;
}

void words_keep_for_save(channel *c, uint32_t ticket, const channel_words *words)
{
    words_section *section = c->sections[SECTION_WORDS];
    if (section && words) {
        cell_write(section->saves[ticket % CHANNEL_ANSWERS], ticket, words, sizeof *words);
    }
}

bool channel_words_at_save(const channel *c, uint32_t ticket, channel_words *out)
{
    const words_section *section = c->sections[SECTION_WORDS];
    if (!section || !cell_read(section->saves[ticket % CHANNEL_ANSWERS], ticket, out, sizeof *out, NULL)) {
        return false;
    }
    out->title[sizeof out->title - 1] = '\0';
    out->description[sizeof out->description - 1] = '\0';
    return true;
}
