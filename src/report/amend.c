/* Adds to a finished report what became known after it was made. */
#include "report/amend.h"

#include "report/rewrite.h"

#include <string.h>

typedef struct amendment {
    const char *folder;
    const report_request *ending;
} amendment;

static rewrite_verdict put_ending(json_node root, void *user, problem *why)
{
    const amendment *a = user;
    const report_request *ending = a->ending;
    if (strcmp(json_text_of(root.item, "reason", ""), report_reason_name(REPORT_HANG)) != 0) {
        problem_set(why, "cannot add the ending to %s: it is not the report of a hang", a->folder);
        return REWRITE_REFUSED;
    }
    json_set(root, "signal", ending->signal[0] ? cJSON_CreateString(ending->signal) : cJSON_CreateNull());
    json_set(root, "exit_code",
             ending->has_exit_code ? cJSON_CreateNumber((double)ending->exit_code) : cJSON_CreateNull());
    json_set(root, "end_seen", cJSON_CreateBool(!ending->end_unseen));
    json_set(root, "recording_id", cJSON_CreateString(ending->id));
    return REWRITE_CHANGED;
}

bool report_add_ending(const char *folder, const report_request *ending, problem *why)
{
    if (!id_is_valid(ending->id)) {
        return problem_set(why, "cannot add the ending to %s: the recording's id is not 32 hex digits", folder);
    }
    return report_rewrite(folder, put_ending, &(amendment){folder, ending}, why);
}
