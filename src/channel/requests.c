/* Asks the recorder for a report and waits for its answer. This runs in signal handlers, on small stacks. */
#include "channel/requests.h"

#include "channel/layout.h"
#include "store/paths.h"

enum { POLL_MS = 2 };

static bool append(char *path, size_t size, size_t *length, const char *text)
{
    for (; *text && *length + 1 < size; text++) {
        path[(*length)++] = *text;
    }
    return *text == '\0';
}

static crashcam_result give_path(const channel *c, channel_answer *answer, char *path, size_t size)
{
    if (answer->result != CRASHCAM_OK || !path) {
        return (crashcam_result)answer->result;
    }
    answer->folder[sizeof answer->folder - 1] = '\0';
    size_t length = 0;
    bool fits = append(path, size, &length, c->settings.directory) &&
                append(path, size, &length, "/" REPORT_FOLDERS "/") &&
                append(path, size, &length, answer->folder) && append(path, size, &length, "/" REPORT_CLIP);
    if (size > 0) {
        path[fits ? length : 0] = '\0';
    }
    return fits ? CRASHCAM_OK : CRASHCAM_ERROR_PATH_SIZE;
}

/* A later save's answer will do, since that report holds this moment too; a crash must have its own. */
static crashcam_result await_answer(channel *c, const shared_word *cell, uint32_t ticket, bool exact,
                                    uint32_t timeout_ms, char *path, size_t path_size)
{
    int64_t deadline_ns = os_now_ns() + timeout_ms * NS_PER_MS;
    for (;;) {
        /* Read before the answer, which is written before the end. */
        channel_status status;
        channel_read_status(c, &status);
        channel_answer answer;
        if (cell_read(cell, 0, &answer, sizeof answer, NULL) &&
            (exact ? answer.ticket == ticket : (int32_t)(answer.ticket - ticket) >= 0)) {
            return give_path(c, &answer, path, path_size);
        }
        uint32_t state = channel_state(c, &status, os_now_ns());
        /* Under `run` another recording can follow the one that ended. */
        if (state == CRASHCAM_STATE_ENDED && !(exact && c->settings.launched)) {
            return CRASHCAM_OFF;
        }
        if (state == CRASHCAM_STATE_FAILED) {
            return CRASHCAM_ERROR_RECORDER_FAILED;
        }
        if (timeout_ms == 0) {
            return CRASHCAM_OK;
        }
        if (os_now_ns() >= deadline_ns) {
            return CRASHCAM_ERROR_TIMEOUT;
        }
        os_sleep_ms(POLL_MS);
    }
}

static uint32_t ask_for_save(channel *c, const channel_exception *exception, const channel_words *words)
{
    channel_status status;
    channel_read_status(c, &status);
    kept_tags_section *kept = c->sections[SECTION_KEPT_TAGS];
    uint64_t seen = atomic_load(&c->shared->saves);
    uint32_t ticket;
    /* The tags, the exception and the words are in place before the recorder can see the ticket. */
    do {
        ticket = unseal(seen, status.saves_done) + 1;
        if (kept) {
            tables_keep_tags(c, &kept->saves[ticket % CHANNEL_ANSWERS], ticket);
        }
        exceptions_keep_for_save(c, ticket, exception);
        words_keep_for_save(c, ticket, words);
    } while (!atomic_compare_exchange_strong(&c->shared->saves, &seen, seal(ticket)));
    return ticket;
}

static crashcam_result await_save(channel *c, uint32_t ticket, uint32_t timeout_ms, char *path, size_t path_size)
{
    return await_answer(c, c->shared->save_answers[ticket % CHANNEL_ANSWERS], ticket, false, timeout_ms, path,
                        path_size);
}

static crashcam_result crash(channel *c, uint32_t member, const channel_exception *exception, uint32_t timeout_ms,
                             char *path, size_t path_size)
{
    kept_tags_section *kept = c->sections[SECTION_KEPT_TAGS];
    if (!channel_member_crashed(c, member)) {
        if (kept) {
            tables_keep_tags(c, &kept->crash, os_pid());
        }
        exceptions_keep_for_crash(c, exception);
        channel_note_thread(c, member, THREAD_REPORTS_CRASH);
    }
    sealed_store(&c->shared->members[member].crashed, 1);
    return await_answer(c, c->shared->crash_answer, os_pid(), true, timeout_ms, path, path_size);
}

crashcam_result channel_save(channel *c, uint32_t timeout_ms, char *path, size_t path_size)
{
    return await_save(c, ask_for_save(c, NULL, NULL), timeout_ms, path, path_size);
}

static bool saves_are_backed_up(const channel *c)
{
    channel_status status;
    channel_read_status(c, &status);
    return status.state != CRASHCAM_STATE_ENDED &&
           channel_saves_asked(c, status.saves_done) - status.saves_done >= CHANNEL_ANSWERS;
}

crashcam_result channel_save_with_words(channel *c, const channel_words *words, uint32_t timeout_ms, char *path,
                                        size_t path_size)
{
    channel_key key = channel_lock(c);
    /* One more would overwrite the words of the oldest. */
    bool refused = saves_are_backed_up(c);
    uint32_t ticket = refused ? 0 : ask_for_save(c, NULL, words);
    channel_unlock(c, key);
    return refused ? CRASHCAM_ERROR_LIMIT : await_save(c, ticket, timeout_ms, path, path_size);
}

crashcam_result channel_report_crash(channel *c, uint32_t member, uint32_t timeout_ms, char *path,
                                     size_t path_size)
{
    return crash(c, member, NULL, timeout_ms, path, path_size);
}

crashcam_result channel_report_exception(channel *c, uint32_t member, const channel_exception *exception,
                                         bool fatal, uint32_t timeout_ms, char *path, size_t path_size)
{
    if (fatal) {
        return crash(c, member, exception, timeout_ms, path, path_size);
    }
    /* Two threads that raced for one ticket would tear each other's exception. */
    channel_key key = channel_lock(c);
    uint32_t ticket = ask_for_save(c, exception, NULL);
    channel_unlock(c, key);
    return await_save(c, ticket, timeout_ms, path, path_size);
}

uint32_t channel_saves_asked(const channel *c, uint32_t if_broken)
{
    return sealed_load(&c->shared->saves, if_broken);
}

void channel_answer_save(channel *c, uint32_t ticket, const channel_answer *answer)
{
    cell_write(c->shared->save_answers[ticket % CHANNEL_ANSWERS], 0, answer, sizeof *answer);
}

void channel_answer_crash(channel *c, const channel_answer *answer)
{
    cell_write(c->shared->crash_answer, 0, answer, sizeof *answer);
}

bool channel_tags_at_save(const channel *c, uint32_t ticket, channel_tag tags[CRASHCAM_MAX_TAGS])
{
    const kept_tags_section *kept = c->sections[SECTION_KEPT_TAGS];
    return kept && tables_read_kept_tags(&kept->saves[ticket % CHANNEL_ANSWERS], ticket, tags);
}

bool channel_tags_at_crash(const channel *c, uint32_t pid, channel_tag tags[CRASHCAM_MAX_TAGS])
{
    const kept_tags_section *kept = c->sections[SECTION_KEPT_TAGS];
    return kept && tables_read_kept_tags(&kept->crash, pid, tags);
}
