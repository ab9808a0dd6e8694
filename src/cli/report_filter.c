/* The flags with which `list` and `summary` choose reports. */
#include "cli/report_filter.h"

#include "report/report.h"

#include <libavutil/avstring.h>
#include <string.h>

#define MS_PER_DAY (UINT64_C(24) * 60 * 60 * 1000)

/* The reason's bit, or 0 for a word that is none. */
static uint32_t reason_bit(const char *word, size_t length)
{
    for (int i = 0; i < REPORT_REASONS; i++) {
        const char *name = report_reason_name((report_reason)i);
        if (strlen(name) == length && av_strncasecmp(name, word, length) == 0) {
            return UINT32_C(1) << i;
        }
    }
    return 0;
}

static bool read_reasons(const flag *self, const char *text, problem *why)
{
    report_filter *filter = self->target;
    do {
        size_t length = strcspn(text, ", ");
        uint32_t bit = reason_bit(text, length);
        if (!bit) {
            char names[128] = "";
            for (int i = 0; i < REPORT_REASONS; i++) {
                av_strlcatf(names, sizeof names, "%s%s", i ? ", " : "", report_reason_name((report_reason)i));
            }
            return problem_set(why, "is not one of %s", names);
        }
        filter->reasons |= bit;
        text += length + strspn(text + length, ", ");
    } while (*text);
    return true;
}

static bool read_tag(const flag *self, const char *text, problem *why)
{
    report_filter *filter = self->target;
    if (filter->tag_count == FILTER_MAX_TAGS) {
        return problem_set(why, "is one too many: the most is %d", FILTER_MAX_TAGS);
    }
    filter->tags[filter->tag_count++] = text;
    return strcspn(text, "=") > 0 || problem_set(why, "has no key: write KEY or KEY=VALUE");
}

void report_filter_flags(report_filter *filter, flag rows[FILTER_FLAGS])
{
    rows[0] = (flag){"--reason", "REASON", "only such reports, as in crash,hang", read_reasons, filter, 0, 0};
    rows[1] = (flag){"--tag", "KEY[=VALUE]", "only those with this tag; may repeat", read_tag, filter, 0, 0};
    rows[2] = (flag){"--since",
                     "TIME",
                     "only those of at most this age, such as 12h or 7d",
                     flag_duration,
                     &filter->since_ms,
                     1,
                     45 * MS_PER_DAY};
}

static bool has_tag(const cJSON *report, const char *wanted)
{
    size_t key_length = strcspn(wanted, "=");
    for (const cJSON *tag = json_first(report, "tags"); tag && tag->string; tag = tag->next) {
        if (strlen(tag->string) == key_length && strncmp(tag->string, wanted, key_length) == 0) {
            return !wanted[key_length] ||
                   (cJSON_IsString(tag) && strcmp(tag->valuestring, wanted + key_length + 1) == 0);
        }
    }
    return false;
}

bool report_filter_passes(const report_filter *filter, const cJSON *report, int64_t time_ms)
{
    for (size_t i = 0; i < filter->tag_count; i++) {
        if (!has_tag(report, filter->tags[i])) {
            return false;
        }
    }
    const char *reason = json_text_of(report, "reason", "");
    return (!filter->reasons || (filter->reasons & reason_bit(reason, strlen(reason)))) &&
           (!filter->since_ms || time_ms >= os_wall_ms() - filter->since_ms);
}
