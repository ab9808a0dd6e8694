/* The section of window capture and of the helpers' notes. */
#include "channel/outside.h"

#include "channel/layout.h"

#include <string.h>

void channel_bar_window(channel *c)
{
    outside_section *section = c->sections[SECTION_OUTSIDE];
    if (section) {
        atomic_store(&section->barred, 1);
    }
}

void channel_bar_window_of_run(void)
{
    char name[OS_SHARED_NAME_SIZE];
    channel *c = os_get_environment(OS_CHANNEL_VARIABLE, name, sizeof name) ? channel_open(name, NULL) : NULL;
    if (c) {
        channel_bar_window(c);
    }
    channel_close(c);
}

/* One of an older release sets no word of its own. */
static bool a_game_is_member(const channel *c)
{
    for (uint32_t member = 0; member < CHANNEL_MEMBERS; member++) {
        member_identity identity;
        if (channel_read_member(c, member, &identity) != MEMBER_FREE && identity.role == MEMBER_GAME) {
            return true;
        }
    }
    return false;
}

bool channel_window_is_barred(channel *c)
{
    outside_section *section = c->sections[SECTION_OUTSIDE];
    if (section && !atomic_load(&section->barred) && (channel_presents(c) != 0 || a_game_is_member(c))) {
        channel_bar_window(c);
    }
    return !section || atomic_load(&section->barred) != 0;
}

void channel_note_window_frame(channel *c, int64_t time_ns)
{
    outside_section *section = c->sections[SECTION_OUTSIDE];
    if (section) {
        board_write(section->frame_ns, &time_ns, sizeof time_ns);
    }
}

/* 0 if there is none, or for a scribble, which must not cost a game that was never read from outside its clip. */
static int64_t last_window_frame_ns(const channel *c)
{
    const outside_section *section = c->sections[SECTION_OUTSIDE];
    int64_t time_ns;
    return section && board_read(section->frame_ns, &time_ns, sizeof time_ns) ? time_ns : 0;
}

uint64_t channel_window_frames(const channel *c)
{
    const outside_section *section = c->sections[SECTION_OUTSIDE];
    return last_window_frame_ns(c) ? board_edition(section->frame_ns) : 0;
}

bool channel_frame_is_void(channel *c, int64_t time_ns)
{
    return time_ns <= last_window_frame_ns(c) && channel_window_is_barred(c);
}

bool channel_window_is_wiped(const channel *c)
{
    const outside_section *section = c->sections[SECTION_OUTSIDE];
    return section && sealed_load(&section->wiped, 0) == 1;
}

void channel_set_window_wiped(channel *c)
{
    outside_section *section = c->sections[SECTION_OUTSIDE];
    if (section) {
        sealed_store(&section->wiped, 1);
    }
}

const char *channel_route(const channel *c)
{
    followed_window followed;
    member_identity identity;
    if (!channel_read_followed(c, &followed) ||
        channel_read_member(c, followed.member, &identity) == MEMBER_FREE) {
        return NULL;
    }
    return identity.role == MEMBER_WINDOW ? "window" : identity.role == MEMBER_HOOK ? "hook" : "library";
}

void channel_write_outside_note(channel *c, outside_part part, const char *text)
{
    outside_section *section = c->sections[SECTION_OUTSIDE];
    problem note = {""};
    problem last;
    text_copy_utf8(note.text, sizeof note.text, text, strlen(text));
    if (section && (!channel_read_outside_note(c, part, &last) || strcmp(last.text, note.text) != 0)) {
        board_write(section->notes[part], &note, sizeof note);
    }
}

bool channel_read_outside_note(const channel *c, outside_part part, problem *note)
{
    const outside_section *section = c->sections[SECTION_OUTSIDE];
    bool whole = section && board_read(section->notes[part], note, sizeof *note);
    note->text[whole ? sizeof note->text - 1 : 0] = '\0';
    return whole;
}
