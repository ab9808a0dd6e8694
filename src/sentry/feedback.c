/* The envelope of a person's words, which Sentry shows as user feedback beside the replay. */
#include "sentry/envelope.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CHARACTERS = 4096, MOST_BYTES_A_CHARACTER = 4 };

static const char *given_title(const cJSON *report)
{
    return cJSON_IsTrue(json_field(report, "title_given")) ? json_text_of(report, "title", "") : "";
}

bool envelope_has_feedback(const envelope_source *source)
{
    return strcmp(json_text_of(source->json, "reason", ""), "manual") == 0 &&
           (given_title(source->json)[0] || json_text_of(source->json, "description", "")[0]);
}

/* False if there were more. */
static bool keep_first_characters(char *text, size_t most)
{
    for (size_t count = 0; *text; text++) {
        count += ((unsigned char)*text & 0xc0) != 0x80;
        if (count > most) {
            *text = '\0';
            return false;
        }
    }
    return true;
}

/* Feedback has no title of its own; Sentry's list shows how the message starts. */
static void put_message(json_node feedback, const cJSON *report, problem *note)
{
    const char *title = given_title(report);
    const char *description = json_text_of(report, "description", "");
    char message[(MOST_CHARACTERS + 2) * MOST_BYTES_A_CHARACTER];
    text_format(message, sizeof message, "%s%s%s", title, title[0] && description[0] ? "\n\n" : "", description);
    if (!keep_first_characters(message, MOST_CHARACTERS)) {
        problem_set(note, "the feedback was cut at Sentry's limit of %d characters", MOST_CHARACTERS);
    }
    json_put_text(feedback, "message", message);
}

envelope_result envelope_build_feedback(const envelope_source *source, const envelope_plan *plan, body *out,
                                        problem *note)
{
    char id[CRASHCAM_ID_SIZE];
    envelope_feedback_id(source, id);
    note->text[0] = '\0';

    bool failed;
    json_node event = json_root(&failed);
    json_put_text(event, "type", "feedback");
    json_put_text(event, "level", "info");
    json_node contexts = envelope_put_common(event, source, id);
    json_node feedback = json_put_object(contexts, "feedback");
    put_message(feedback, source->json, note);
    if (plan->with_event) {
        char event_id[CRASHCAM_ID_SIZE];
        envelope_event_id(source, event_id);
        json_put_text(feedback, "associated_event_id", event_id);
    }
    if (plan->with_replay) {
        json_put_text(feedback, "replay_id", source->id);
        json_put_text(json_put_object(contexts, "replay"), "replay_id", source->id);
    }

    char *text = json_finish(event, false);
    envelope_begin(out, id, plan->now_ms);
    envelope_add_line(out, envelope_item_header(&failed, "feedback", text ? strlen(text) : 0));
    body_add_text(out, text);
    body_add_text(out, "\n");
    free(text);
    return envelope_finish(out, note);
}
