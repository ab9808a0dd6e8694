/* `crashcam save`: asks each live recording in a directory for a report. */
#include "channel/requests.h"
#include "channel/status.h"
#include "cli/commands.h"
#include "cli/flags.h"
#include "report/recording.h"
#include "ring/ring.h"

#include <stdlib.h>
#include <string.h>

typedef struct saving {
    char rings[OS_PATH_SIZE];
    recording rec;
    uint32_t timeout_ms;
    const channel_words *words; /* or null */
    int found, failed;
} saving;

/* The name in a dead recording's ring may by now be that of another recording. */
static channel *open_live_channel(saving *s, const char *ring_name)
{
    char path[OS_PATH_SIZE];
    size_t size;
    char *header = path_join(path, sizeof path, s->rings, ring_name) ? ring_peek_header(path, &size, NULL) : NULL;
    channel *c = header && recording_from_header(header, size, &s->rec, NULL)
                     ? channel_open(s->rec.channel_name, NULL)
                     : NULL;
    free(header);
    channel_status status;
    if (c && channel_read_status(c, &status) && strcmp(status.id, s->rec.settings.id) == 0 &&
        status.state != CRASHCAM_STATE_ENDED) {
        return c;
    }
    channel_close(c);
    return NULL;
}

static bool save_one(void *user, const char *name)
{
    saving *s = user;
    channel *c = text_ends_with(name, RECORDING_RING_SUFFIX) ? open_live_channel(s, name) : NULL;
    if (!c) {
        return true;
    }
    char path[OS_PATH_SIZE];
    const char *game = s->rec.program[0] ? s->rec.program : s->rec.settings.id;
    if (s->words && !channel_takes_words(c)) {
        cli_say("%s: an older crashcam is recording it, so its report will have no title or description", game);
    }
    uint32_t timeout_ms = s->timeout_ms + channel_settings(c)->after_ms;
    crashcam_result result = s->words ? channel_save_with_words(c, s->words, timeout_ms, path, sizeof path)
                                      : channel_save(c, timeout_ms, path, sizeof path);
    channel_status status;
    channel_read_status(c, &status);
    s->found++;
    if (result == CRASHCAM_OK) {
        cli_print("%s", path);
    } else {
        s->failed++;
        cli_say("%s: %s", game,
                result == CRASHCAM_ERROR_REPORT ? status.error.text : crashcam_result_string(result));
    }
    channel_close(c);
    return true;
}

/* A form's field may be left empty. */
static bool flag_words(const flag *self, const char *text, problem *why)
{
    *(const char **)self->target = text;
    return strlen(text) <= self->most || problem_set(why, "is too long: the most is %d bytes", (int)self->most);
}

int command_save(int count, char **arguments)
{
    static saving s = {.timeout_ms = 30000};
    const char *directory = CLI_DEFAULT_DIRECTORY;
    static channel_words words;
    const char *title = NULL;
    const char *description = NULL;
    const flag flags[] = {
        {"--dir", "DIR", "where the game is being recorded (" CLI_DEFAULT_DIRECTORY ")", flag_path, &directory, 0,
         0},
        {"--title", "TEXT", "the report's title, one line (Saved clip)", flag_words, &title, 0,
         CRASHCAM_MAX_TITLE},
        {"--description", "TEXT", "what happened, in your own words", flag_words, &description, 0,
         CRASHCAM_MAX_DESCRIPTION},
        {"--timeout", "TIME", "how long to wait for each report (30s)", flag_duration, &s.timeout_ms, 1, 3600000},
    };
    flag_table table = {.command = "save",
                        .usage = "[--dir DIR] [--title TEXT] [--description TEXT] [--timeout TIME]",
                        .about =
                            "Makes a report of each game that is being recorded, and prints each clip's path.\n"
                            "Recording goes on.",
                        .flags = flags,
                        .flag_count = COUNT_OF(flags)};
    flags_result read = flags_read(&table, &count, arguments);
    if (read != FLAGS_READ) {
        return read == FLAGS_HELPED ? 0 : CLI_USAGE_ERROR;
    }
    words_set(&words, WORDS_OF_PERSON, title, description);
    s.words = words.title[0] || words.description[0] ? &words : NULL;
    if (path_join(s.rings, sizeof s.rings, directory, RECORDING_RINGS)) {
        os_list_directory(s.rings, save_one, &s);
    }
    if (s.found == 0) {
        cli_say("no game is being recorded in %s: give the same --dir as to `crashcam run`", directory);
    }
    return s.found > 0 && s.failed == 0 ? 0 : CLI_FAILED;
}
