/* `crashcam upload`: sends the outbox, or the reports that are named, to Sentry. */
#include "cli/commands.h"
#include "cli/flags.h"
#include "os/watch.h"
#include "sentry/outbox.h"
#include "store/consent.h"
#include "store/delivery.h"
#include "store/folders.h"

#include <stdio.h>
#include <string.h>

enum { BAR_WIDTH = 24 };
#define NOT_GIVEN UINT32_MAX

/* The line that shows how far a request has come. */
typedef struct progress {
    int width; /* of what is on the screen; 0: nothing */
    uint64_t shown_percent;
} progress;

static void erase_progress(progress *line)
{
    if (line->width > 0) {
        fprintf(stderr, "\r%*s\r", line->width, "");
    }
    line->width = 0;
}

static void show_progress(void *user, const char *what, uint64_t sent_bytes, uint64_t total_bytes)
{
    progress *line = user;
    uint64_t percent = sent_bytes < total_bytes ? sent_bytes * 100 / total_bytes : 100;
    if (line->width == 0 || percent != line->shown_percent) {
        char bar[BAR_WIDTH + 1] = "";
        memset(bar, '#', (size_t)(percent * BAR_WIDTH / 100));
        line->width = fprintf(stderr, "\r%-6s [%-*s] %3u%% of %5.1f MB", what, BAR_WIDTH, bar, (unsigned)percent,
                              (double)total_bytes / 1e6);
        line->shown_percent = percent;
    }
}

static void show_message(void *user, uint32_t level, const char *message)
{
    (void)level;
    erase_progress(user);
    cli_say("%s", message);
}

static bool read_dsn(const flag *self, const char *text, problem *why)
{
    return dsn_parse(text, self->target, why) || problem_set(why, "is wrong: %s", why->text);
}

/* Rate limits are kept beside `reports`; those of a report that was moved elsewhere, in its own folder. */
static void directory_of(const char *folder, char directory[OS_PATH_SIZE])
{
    text_copy(directory, OS_PATH_SIZE, folder);
    path_to_parent(directory);
    if (strcmp(path_base_name(directory), REPORT_FOLDERS) == 0) {
        path_to_parent(directory);
    } else {
        text_copy(directory, OS_PATH_SIZE, folder);
    }
}

static void send_named(outbox_order order, const char *word, outbox_tally *tally)
{
    char folder[OS_PATH_SIZE];
    char directory[OS_PATH_SIZE];
    problem why;
    const char *wanted = flags_expand_home(word, &why);
    if (!wanted) {
        cli_say("%s %s", word, why.text);
        tally->failed++;
    } else if (report_locate(order.directory, wanted, folder, &why)) {
        directory_of(folder, directory);
        order.directory = directory;
        /* crashcam_reports_send names the state file, having written the release into it already. */
        if (strcmp(path_base_name(word), DELIVERY_FILE) == 0) {
            outbox_send_if_due(&order, folder, tally);
        } else {
            outbox_send_named(&order, folder, tally);
        }
    } else {
        cli_say("%s", why.text);
        tally->failed++;
    }
}

static void sum_up(const outbox_order *order, const outbox_tally *tally)
{
    if (tally->sent + tally->failed + tally->barred == 0) {
        cli_say("nothing to send in %s", order->directory);
    } else {
        cli_say("%u sent, %u not sent", (unsigned)tally->sent, (unsigned)(tally->failed + tally->barred));
    }
    if (tally->barred > 0) {
        cli_say("%s", OUTBOX_HOLD_MESSAGE);
    }
    if (tally->held > 0) {
        cli_say("%u held for the player's consent: name a report to send it", (unsigned)tally->held);
    }
    if (tally->local > 0) {
        cli_say("%u local: name a report to send it%s", (unsigned)tally->local,
                order->target ? "" : ", or give --dsn for those made without one");
    }
}

static bool lift_hold(const char *directory, problem *why)
{
    if (!consent_read(directory).held) {
        return true;
    }
    consent_file *file = consent_open(directory, false);
    bool lifted = (consent_change_to(file, CONSENT_ALLOW) && consent_sync(file)) ||
                  problem_set_os(why, "cannot change " CONSENT_FILE " in %s", directory);
    consent_close(file);
    return lifted;
}

int command_upload(int count, char **arguments)
{
    progress line = {0};
    dsn_parts target = {0};
    bool lifts_hold = false;
    uint32_t send = NOT_GIVEN;
    float sample_rate = 0;
    outbox_listener listener = {
        .user = &line, .on_message = show_message, .on_progress = os_stderr_is_terminal() ? show_progress : NULL};
    outbox_order order = {
        .directory = CLI_DEFAULT_DIRECTORY, .silence_ms = OUTBOX_SILENCE_MS, .listener = &listener};
    const flag flags[] = {
        {"--dir", "DIR", "where the reports are (" CLI_DEFAULT_DIRECTORY ")", flag_path, &order.directory, 0, 0},
        {"--dsn", "DSN", "where to send the reports that were made without a DSN", read_dsn, &target, 0, 0},
        {"--send", "HOW", "replay, attachment or both: how each clip goes (as its report says)", flag_send, &send,
         0, 0},
        {"--sample-rate", "SHARE", "the share of automatic reports whose clip goes (as each says)", flag_share,
         &sample_rate, 0, 0},
        {"--timeout", "TIME", "give up on a server that is silent this long (30s)", flag_duration,
         &order.silence_ms, 100, 3600000},
        {"--lift-hold", NULL, "first end the hold that a game has put on uploads from DIR", flag_switch,
         &lifts_hold, 0, 0},
    };
    const flag_table table = {
        .command = "upload",
        .usage = "[--dir DIR] [--dsn DSN] [--send HOW] [--sample-rate SHARE] [--timeout TIME] [--lift-hold] "
                 "[REPORT...]",
        .about = "Sends the queued reports to Sentry, each to the DSN that it was made for.\n"
                 "A REPORT is a folder or an id. One that is named goes even if it is held or was refused.",
        .flags = flags,
        .flag_count = COUNT_OF(flags),
        .takes_operands = true};
    flags_result read = flags_read(&table, &count, arguments);
    if (read != FLAGS_READ) {
        return read == FLAGS_HELPED ? 0 : CLI_USAGE_ERROR;
    }
    order.target = target.text[0] ? &target : NULL;
    order.choices = (delivery_choices){.has_send = send != NOT_GIVEN,
                                       .send = send,
                                       .has_sample = sample_rate != 0,
                                       .sample = delivery_sample_of(sample_rate)};
    problem why;
    if (lifts_hold && !lift_hold(order.directory, &why)) {
        cli_say("%s", why.text);
        return CLI_FAILED;
    }

    /* A game may have started us, and an old libcurl lets a reset connection raise SIGPIPE. */
    os_become_background();
    outbox_tally tally = {0};
    for (int i = 0; i < count; i++) {
        send_named(order, arguments[i], &tally);
    }
    if (count == 0) {
        outbox_send_all(&order, &tally);
        sum_up(&order, &tally);
    }
    return tally.failed > 0 ? CLI_FAILED : 0;
}
