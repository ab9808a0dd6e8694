/* A real channel with the smallest canvas, and no recorder. */
#ifndef CRASHCAM_TESTS_CLIENT_FIXTURE_H
#define CRASHCAM_TESTS_CLIENT_FIXTURE_H

#include "channel/layout.h"
#include "support/check.h"

static inline channel *small_channel_in(const char *directory, bool launched)
{
    static settings s;
    problem why = {""};
    CHECK(settings_from_options(
              &(crashcam_options){.directory = directory, .width = 128, .height = 128, .encoder = "software"},
              &s) == CRASHCAM_OK);
    CHECK(id_make(s.id));
    s.launched = launched;
    channel *c = channel_create(&s, &why);
    CHECK_THAT(c, "%s", why.text);
    return c;
}

static inline channel *small_channel(bool launched)
{
    return small_channel_in("unused", launched);
}

static inline shared_word *section_table(const channel *c)
{
    return (shared_word *)(frames_memory(c, c->frames.slot_count) + 65536);
}

#endif
