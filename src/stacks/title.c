/* A report's title and fingerprint, as pure functions of its JSON. Stored fingerprints are compared with new ones,
 * so a change to what is hashed splits every group. */
#include "stacks/title.h"

#include "stacks/own_code.h"
#include "stacks/stacks.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { FINGERPRINT_FRAMES = 5, RECURSION_REPEATS = 4, LONGEST_CHARACTER = 4, PLACE_SIZE = STACKS_FUNCTION_SIZE };

static const cJSON *field(const cJSON *object, const char *name)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, name) : NULL;
}

static const char *text_of(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(field(object, name));
    return text ? text : "";
}

static const cJSON *first_of(const cJSON *object, const char *name)
{
    const cJSON *array = field(object, name);
    return cJSON_IsArray(array) ? array->child : NULL;
}

static bool has_reason(const cJSON *report, const char *reason)
{
    return strcmp(text_of(report, "reason"), reason) == 0;
}

static bool was_stuck(const cJSON *report)
{
    return has_reason(report, "hang") || has_reason(report, "timeout");
}

/* ---- Choosing frames ---- */

static const cJSON *leading_thread(const cJSON *report)
{
    const cJSON *first = first_of(report, "threads");
    for (const cJSON *thread = first; thread; thread = thread->next) {
        if (cJSON_IsTrue(field(thread, was_stuck(report) ? "presents" : "crashed"))) {
            return thread;
        }
    }
    return was_stuck(report) ? first : NULL;
}

/* The function, else "module+offset", else nothing. A script's names are kept as they are. */
static void name_place(const cJSON *frame, char out[PLACE_SIZE])
{
    const char *function = text_of(frame, "function");
    const char *module = text_of(frame, "module");
    if (function[0] && module[0]) {
        function_short_name(function, out, PLACE_SIZE);
    } else if (module[0]) {
        text_format(out, PLACE_SIZE, "%s+%s", module, text_of(frame, "offset"));
    } else {
        text_copy(out, PLACE_SIZE, function[0] ? function : text_of(frame, "file"));
    }
}

static bool is_own(const cJSON *frame)
{
    char place[PLACE_SIZE];
    name_place(frame, place);
    const char *module = text_of(frame, "module");
    return place[0] && (module[0] ? is_own_code(module, text_of(frame, "function")[0] ? place : "")
                                  : is_own_script(text_of(frame, "function")));
}

static const cJSON *own_from(const cJSON *frame)
{
    while (frame && !is_own(frame)) {
        frame = frame->next;
    }
    return frame;
}

/* A fault handler ends in the C library, by abort, raise or a wait. One that itself faulted is the place. */
static const cJSON *past_handlers(const cJSON *first)
{
    const cJSON *start = first;
    bool was_at_signal = false;
    for (const cJSON *frame = first && !is_own(first) ? first : NULL; frame; frame = frame->next) {
        bool at_signal = cJSON_IsTrue(field(frame, "at_signal"));
        start = at_signal && !was_at_signal && own_from(frame) ? frame : start;
        was_at_signal = at_signal;
    }
    return start;
}

const cJSON *title_frame(const cJSON *report)
{
    const cJSON *first = first_of(leading_thread(report), "frames");
    const cJSON *frame = own_from(past_handlers(first));
    /* With none of the game's, as on a driver's own thread, any that is in a module. */
    for (; !frame && first; first = first->next) {
        frame = text_of(first, "module")[0] ? first : NULL;
    }
    return frame;
}

/* ---- The title ---- */

static void name_cause(const cJSON *report, char *out, size_t size)
{
    static const struct {
        const char *reason, *words;
    } causes[] = {{"hang", "Hang"},
                  {"timeout", "Timeout"},
                  {"manual", "Saved clip"},
                  {"log", "Matched line"},
                  {"recovered", "Ended with its recorder"}};
    const char *type = text_of(field(report, "exception"), "type");
    for (size_t i = 0; !type[0] && i < COUNT_OF(causes); i++) {
        if (has_reason(report, causes[i].reason)) {
            text_copy(out, size, causes[i].words);
            return;
        }
    }
    const char *signal = text_of(report, "signal");
    double code = cJSON_GetNumberValue(field(report, "exit_code"));
    if (type[0] || signal[0]) {
        text_copy(out, size, type[0] ? type : signal);
    } else if (cJSON_IsTrue(field(report, "killed"))) {
        text_copy(out, size, "Killed from outside");
    } else if (code >= 0 && code <= UINT16_MAX) {
        text_format(out, size, "Exit with status %.0f", code);
    } else if (code >= INT32_MIN && code <= UINT32_MAX) {
        text_format(out, size, "Exit with status 0x%" PRIX32, (uint32_t)(int64_t)code);
    } else if (cJSON_IsFalse(field(report, "end_seen"))) {
        text_copy(out, size, "Ended, cause unknown");
    } else if (has_reason(report, "crash") || has_reason(report, "exit")) {
        text_copy(out, size, has_reason(report, "crash") ? "Crash, cause unknown" : "Exit");
    } else {
        text_copy(out, size, text_of(report, "reason")[0] ? text_of(report, "reason") : "Report");
    }
}

void title_derive(const cJSON *report, char out[TITLE_SIZE])
{
    char cause[TITLE_SIZE];
    char place[PLACE_SIZE];
    char whole[TITLE_SIZE + PLACE_SIZE + 4];
    name_cause(report, cause, sizeof cause);
    name_place(title_frame(report), place);
    text_format(whole, sizeof whole, "%s%s%s", cause, place[0] ? " in " : "", place);
    text_copy_printable(out, TITLE_SIZE, whole);
}

void title_of(const cJSON *report, char out[TITLE_SIZE])
{
    text_copy_printable(out, TITLE_SIZE, text_of(report, "title"));
    if (!out[0]) {
        title_derive(report, out);
    }
}

/* ---- The fingerprint ---- */

/* FNV-1a, with the terminator, so that two texts cannot run together. */
static uint64_t hashed(uint64_t hash, const char *text)
{
    do {
        hash = (hash ^ (uint8_t)*text) * UINT64_C(0x100000001b3);
    } while (*text++);
    return hash;
}

#define HASH_START UINT64_C(0xcbf29ce484222325)

static uint64_t hash_of_place(const cJSON *frame)
{
    char place[PLACE_SIZE];
    name_place(frame, place);
    return hashed(HASH_START, place);
}

static uint64_t mixed(uint64_t hash, uint64_t value)
{
    char digits[FINGERPRINT_SIZE];
    text_format(digits, sizeof digits, "%016" PRIx64, value);
    return hashed(hash, digits);
}

static size_t count_of(uint64_t value, const uint64_t *values, size_t count)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found += values[i] == value;
    }
    return found;
}

/* Where a stack runs out is chance, so an overflow is known by the set of places that repeat. 0 if none does. */
static uint64_t hash_of_recursion(const cJSON *frame)
{
    uint64_t places[STACKS_MAX_FRAMES];
    size_t count = 0;
    for (; frame && count < COUNT_OF(places); frame = own_from(frame->next)) {
        places[count++] = hash_of_place(frame);
    }
    uint64_t set = 0;
    for (size_t i = 0; i < count; i++) {
        set += count_of(places[i], places, i) == RECURSION_REPEATS - 1 ? places[i] : 0;
    }
    return set;
}

/* A place counts once, so that the depth of a recursion does not matter. */
static uint64_t with_top_frames(uint64_t hash, const cJSON *frame)
{
    uint64_t places[FINGERPRINT_FRAMES];
    for (size_t count = 0; frame && count < COUNT_OF(places); frame = own_from(frame->next)) {
        uint64_t place = hash_of_place(frame);
        if (count_of(place, places, count) == 0) {
            places[count++] = place;
            hash = mixed(hash, place);
        }
    }
    return hash;
}

static uint64_t with_stack(uint64_t hash, const cJSON *report, const cJSON *frame)
{
    char cause[TITLE_SIZE];
    name_cause(report, cause, sizeof cause);
    hash = hashed(hash, cause);
    uint64_t recursion =
        cJSON_IsTrue(field(field(report, "fault"), "stack_overflow")) ? hash_of_recursion(frame) : 0;
    if (recursion) {
        return mixed(hash, recursion);
    }
    /* A loop that spins is caught at any of its instructions, and another's library has other offsets elsewhere.
     */
    bool spins = was_stuck(report) && frame == first_of(leading_thread(report), "frames");
    if (!is_own(frame) || (spins && !text_of(frame, "function")[0])) {
        return with_top_frames(hashed(hash, text_of(frame, "module")), own_from(frame->next));
    }
    return with_top_frames(hash, frame);
}

/* Of an address or an id that is written without 0x, as Windows prints a pointer; else 0. */
static size_t hex_word_length(const char *word, char before)
{
    enum { LEAST_WITH_A_DIGIT = 4, LEAST_WITHOUT = 8 };
    size_t length = strspn(word, "0123456789abcdefABCDEF");
    size_t letters_first = strspn(word, "abcdefABCDEF");
    bool is_decimal = strspn(word, "0123456789") == length;
    bool stands_alone = !isalnum((unsigned char)before) && !isalnum((unsigned char)word[length]);
    bool is_long = length >= (letters_first == length ? LEAST_WITHOUT : LEAST_WITH_A_DIGIT);
    return stands_alone && is_long && !is_decimal ? length : 0;
}

/* Each number, with its sign, fraction or hex digits, becomes one '#'. */
static void drop_numbers(char *text)
{
    static const char digits[] = "0123456789";
    char *out = text;
    for (const char *c = text; *c;) {
        const char *number = c + (*c == '-');
        size_t word = hex_word_length(number, (char)(number > c || out == text ? ' ' : out[-1]));
        if (word) {
            c = number + word;
            *out++ = '#';
            continue;
        }
        if (!strspn(number, digits)) {
            *out++ = *c++;
            continue;
        }
        bool hex = text_starts_with(number, "0x") || text_starts_with(number, "0X");
        c = hex ? number + 2 + strspn(number + 2, "0123456789abcdefABCDEF") : number + strspn(number, digits);
        while (*c == '.' && strspn(c + 1, digits)) {
            c += 1 + strspn(c + 1, digits);
        }
        *out++ = '#';
    }
    *out = '\0';
}

void fingerprint_derive(const cJSON *report, char out[FINGERPRINT_SIZE])
{
    uint64_t hash = hashed(HASH_START, text_of(report, "reason"));
    const cJSON *frame = title_frame(report);
    if (frame) {
        hash = with_stack(hash, report, frame);
    } else {
        char title[TITLE_SIZE];
        title_of(report, title);
        /* Where a long line was cut depends on the widths of its numbers. */
        bool was_cut = has_reason(report, "log") && strlen(title) >= TITLE_SIZE - LONGEST_CHARACTER;
        drop_numbers(title);
        title[was_cut ? TITLE_SIZE / 2 : TITLE_SIZE - 1] = '\0';
        hash = hashed(hash, title);
    }
    text_format(out, FINGERPRINT_SIZE, "%016" PRIx64, hash);
}

void fingerprint_of(const cJSON *report, char out[FINGERPRINT_SIZE])
{
    const char *own = text_of(report, "fingerprint");
    if (!own[0] || own[strspn(own, "0123456789abcdef")] || !text_copy(out, FINGERPRINT_SIZE, own)) {
        fingerprint_derive(report, out);
    }
}
