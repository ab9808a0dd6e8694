/* Fills in the names of a finished report's frames. */
#include "report/symbolize.h"

#include "report/document.h"
#include "report/read.h"
#include "report/rewrite.h"
#include "report/stacks_json.h"

#include <string.h>

/* Whether a note of the report says that a module lacks the names that it now has. */
static bool is_outdated(const char *note, const stacks *s)
{
    for (const stack_thread *thread = s->threads; thread < s->threads + s->thread_count; thread++) {
        for (const stack_frame *frame = thread->frames; frame < thread->frames + thread->frame_count; frame++) {
            char start[sizeof STACKS_NAMES_MISSING + STACKS_NAME_SIZE];
            if (frame->line && frame->module != STACKS_NO_MODULE &&
                text_format(start, sizeof start, STACKS_NAMES_MISSING, s->modules[frame->module].name) &&
                text_starts_with(note, start)) {
                return true;
            }
        }
    }
    return false;
}

static void drop_outdated_notes(cJSON *report, const stacks *s)
{
    cJSON *notes = cJSON_GetObjectItemCaseSensitive(report, "notes");
    for (cJSON *note = cJSON_IsArray(notes) && s->note_count == 0 ? notes->child : NULL, *next; note;
         note = next) {
        next = note->next;
        if (cJSON_IsString(note) && is_outdated(note->valuestring, s)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(notes, note));
        }
    }
}

static rewrite_verdict put_names(json_node root, void *user, problem *why)
{
    (void)why;
    symbolize_outcome *outcome = user;
    cJSON *before = cJSON_Duplicate(json_field(root.item, "threads"), true);
    *root.failed = !stacks_json_replace_frames(root.item, &outcome->named);
    outcome->changed = !cJSON_Compare(before, json_field(root.item, "threads"), true);
    cJSON_Delete(before);
    if (!outcome->changed) {
        return REWRITE_UNCHANGED;
    }
    drop_outdated_notes(root.item, &outcome->named);
    document_set_title(root);
    gist_of(root.item, &outcome->gist);
    return REWRITE_CHANGED;
}

bool report_symbolize(const char *folder, const stack_symbols *symbols, symbolize_outcome *outcome, problem *why)
{
    memset(outcome, 0, sizeof *outcome);
    cJSON *report = report_read(folder, why);
    if (!report) {
        return false;
    }
    stacks_json_read(report, &outcome->named);
    gist_of(report, &outcome->gist);
    cJSON_Delete(report);
    /* Reading symbols can take minutes, so it is done outside the lock: a hung game's end may have to be added. */
    return stack_symbols_apply(symbols, SYMBOLIZE_TIME_LIMIT_MS, &outcome->named) == 0 ||
           report_rewrite(folder, put_names, outcome, why);
}
