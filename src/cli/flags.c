/* Reads a subcommand's flags from a table, and values as people type them. */
#include "cli/flags.h"

#include "crashcam.h"
#include "os/files.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

PRINTF_LIKE(3, 0) static void print_line(FILE *stream, const char *prefix, const char *format, va_list arguments)
{
    char line[2 * OS_PATH_SIZE];
    char printable[sizeof line];
    text_vformat(line, sizeof line, format, arguments);
    text_copy_printable(printable, sizeof printable, line);
    fprintf(stream, "%s%s\n", prefix, printable);
}

void cli_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(stderr, "crashcam: ", format, arguments);
    va_end(arguments);
}

void cli_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(stdout, "", format, arguments);
    va_end(arguments);
}

void cli_print_json(const char *json)
{
    for (const unsigned char *c = (const unsigned char *)json; *c; c++) {
        bool is_c1 = c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0;
        if (is_c1 || *c == 0x7f) {
            c += is_c1;
            printf("\\u%04x", *c);
        } else {
            putchar(*c);
        }
    }
}

/* The first row is what a bare number means. The rest rise, and the last of each size is how it is printed. */
typedef struct unit {
    const char *suffix;
    double scale;
} unit;

typedef struct quantity {
    const char *example, *too_little, *too_much;
    unit units[20];
} quantity;

static const quantity counts = {"a whole number", "small", "large", {{"", 1}}};
static const quantity durations = {
    "a time such as 500ms, 10s or 1.5m",
    "short",
    "long",
    {{"", 1e3}, {"ms", 1}, {"sec", 1e3}, {"s", 1e3}, {"min", 6e4}, {"m", 6e4}, {"h", 3.6e6}, {"d", 8.64e7}}};
static const quantity bitrates = {
    "a bitrate such as 2000k or 2M",
    "low",
    "high",
    {{"", 1}, {"kbps", 1}, {"kbit/s", 1}, {"k", 1}, {"mbps", 1e3}, {"mbit/s", 1e3}, {"M", 1e3}}};
static const quantity sizes = {"a size such as 500K or 9M",
                               "small",
                               "large",
                               {{"", 1},
                                {"B", 1},
                                {"kb", 0x1p10},
                                {"kib", 0x1p10},
                                {"K", 0x1p10},
                                {"mb", 0x1p20},
                                {"mib", 0x1p20},
                                {"M", 0x1p20},
                                {"gb", 0x1p30},
                                {"gib", 0x1p30},
                                {"G", 0x1p30}}};

static const char *skip_spaces(const char *text)
{
    while (isspace((unsigned char)*text)) {
        text++;
    }
    return text;
}

/* Digits with at most one point: no sign, exponent, hex or "nan", which strtod would take. */
static const char *read_decimal(const char *text, double *value)
{
    double divisor = 1;
    bool after_point = false;
    bool has_digit = false;
    *value = 0;
    for (text = skip_spaces(text); isdigit((unsigned char)*text) || (*text == '.' && !after_point); text++) {
        if (*text == '.') {
            after_point = true;
        } else if (divisor < 1e15) {
            *value = *value * 10 + (*text - '0');
            divisor *= after_point ? 10 : 1;
            has_digit = true;
        }
    }
    *value /= divisor;
    return has_digit ? skip_spaces(text) : NULL;
}

/* "1.500" and "1,500" are each one and a half in some countries, and fifteen hundred in others. */
static bool check_unambiguous(const char *text, problem *why)
{
    static const char digits[] = "0123456789";
    text = skip_spaces(text);
    size_t whole = strspn(text, digits);
    const char *mark = text + whole;
    if (whole == 0 || whole > 3 || text[0] == '0' || (*mark != '.' && *mark != ',') ||
        strspn(mark + 1, digits) != 3) {
        return true;
    }
    return problem_set(why, "is ambiguous: '%c' may mark thousands or decimals; write thousands with no mark",
                       *mark);
}

static bool is_suffix(const char *text, const char *suffix)
{
    for (; *suffix; text++, suffix++) {
        if (tolower((unsigned char)*text) != tolower((unsigned char)*suffix)) {
            return false;
        }
    }
    return *skip_spaces(text) == '\0';
}

static bool out_of_range(const quantity *kind, bool above, uint64_t limit, problem *why)
{
    unit best = {"", 1};
    for (const unit *u = kind->units + 1; u->suffix; u++) {
        if (fmod((double)limit, u->scale) == 0) {
            best = *u;
        }
    }
    return problem_set(why, "is too %s: the %s is %.0f%s", above ? kind->too_much : kind->too_little,
                       above ? "most" : "least", (double)limit / best.scale, best.suffix);
}

static bool read_quantity(const flag *self, const quantity *kind, const char *text, uint64_t *out, problem *why)
{
    double value;
    const char *suffix = read_decimal(text, &value);
    const unit *u = kind->units;
    while (suffix && u->suffix && !is_suffix(suffix, u->suffix)) {
        u++;
    }
    /* A unit that has thousandths takes them after a point: scripts write 1.500s. */
    bool has_thousandths = suffix && u->suffix && u->scale > 1;
    if (!has_thousandths && !check_unambiguous(text, why)) {
        return false;
    }
    if (!suffix || !u->suffix || (kind == &counts && value != floor(value))) {
        return problem_set(why, "is not %s", kind->example);
    }
    value = round(value * u->scale);
    if (value < (double)self->least || value > (double)self->most) {
        bool above = value > (double)self->most;
        return out_of_range(kind, above, above ? self->most : self->least, why);
    }
    *out = (uint64_t)value;
    return true;
}

static bool read_small_quantity(const flag *self, const quantity *kind, const char *text, problem *why)
{
    uint64_t value = 0;
    if (!read_quantity(self, kind, text, &value, why)) {
        return false;
    }
    *(uint32_t *)self->target = (uint32_t)value;
    return true;
}

bool flag_count(const flag *self, const char *text, problem *why)
{
    return read_small_quantity(self, &counts, text, why);
}

bool flag_duration(const flag *self, const char *text, problem *why)
{
    return read_small_quantity(self, &durations, text, why);
}

bool flag_bitrate(const flag *self, const char *text, problem *why)
{
    return read_small_quantity(self, &bitrates, text, why);
}

bool flag_bytes(const flag *self, const char *text, problem *why)
{
    return read_quantity(self, &sizes, text, self->target, why);
}

bool flag_size(const flag *self, const char *text, problem *why)
{
    double sides[2];
    const char *rest = read_decimal(text, &sides[0]);
    size_t times = !rest                                  ? 0
                   : tolower((unsigned char)*rest) == 'x' ? 1
                   : text_starts_with(rest, "\xc3\x97")   ? 2
                                                          : 0;
    if (!check_unambiguous(text, why) || (times && !check_unambiguous(rest + times, why))) {
        return false;
    }
    rest = times ? read_decimal(rest + times, &sides[1]) : NULL;
    if (!rest || *rest) {
        return problem_set(why, "is not a size such as 1280x720");
    }
    for (size_t i = 0; i < 2; i++) {
        if (sides[i] < (double)self->least || sides[i] > (double)self->most || fmod(sides[i], 2) != 0) {
            return problem_set(why, "does not fit: each side must be even, from %u to %u", (unsigned)self->least,
                               (unsigned)self->most);
        }
        ((uint32_t *)self->target)[i] = (uint32_t)sides[i];
    }
    return true;
}

bool flag_send(const flag *self, const char *text, problem *why)
{
    static const char *const names[] = {[CRASHCAM_SEND_BOTH] = "both",
                                        [CRASHCAM_SEND_REPLAY] = "replay",
                                        [CRASHCAM_SEND_ATTACHMENT] = "attachment"};
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(text, names[i]) == 0) {
            *(uint32_t *)self->target = i;
            return true;
        }
    }
    return problem_set(why, "is not replay, attachment or both");
}

bool flag_share(const flag *self, const char *text, problem *why)
{
    char *end;
    float share = strtof(text, &end);
    bool is_number = end != text;
    share /= *end == '%' ? 100 : 1;
    end += *end == '%';
    if (!is_number || *end || !(share >= 0 && share <= 1)) {
        return problem_set(why, "is not a share from 0 to 1, such as 0.25 or 25%%");
    }
    *(float *)self->target = share > 0 ? share : CRASHCAM_SAMPLE_NONE;
    return true;
}

bool flag_switch(const flag *self, const char *text, problem *why)
{
    (void)text;
    (void)why;
    *(bool *)self->target = true;
    return true;
}

bool flag_text(const flag *self, const char *text, problem *why)
{
    *(const char **)self->target = text;
    if (self->most && strlen(text) > self->most) {
        return problem_set(why, "is too long: the most is %u bytes", (unsigned)self->most);
    }
    return text[0] || problem_set(why, "is empty");
}

/* Room for every path of a command line: the attachments, and a few more. */
static char expanded_paths[32][OS_PATH_SIZE];
static size_t expanded_count;

static bool ends_name(char c)
{
    return !path_base_name((const char[]){c, '\0'})[0];
}

/* "~ann" is her home folder to a shell, and is taken as a plain name only if there is such a file. */
static const char *plain_name_with_tilde(const char *path, problem *why)
{
    int length = 0;
    while (!ends_name(path[length])) {
        length++;
    }
    char name[OS_PATH_SIZE];
    if (text_format(name, sizeof name, "%.*s", length, path) && !path_is_absent(name)) {
        return path;
    }
    problem_set(why, "may mean another user's home folder: write that in full, or put ./ before the ~");
    return NULL;
}

const char *flags_expand_home(const char *path, problem *why)
{
    if (path[0] != '~') {
        return path;
    }
    if (!ends_name(path[1])) {
        return plain_name_with_tilde(path, why);
    }
    char home[OS_PATH_SIZE];
    if (!os_get_environment("HOME", home, sizeof home) && !os_get_environment("USERPROFILE", home, sizeof home)) {
        problem_set(why, "starts with ~, but HOME is not set: write the path in full");
    } else if (expanded_count == COUNT_OF(expanded_paths)) {
        problem_set(why, "is one too many: the most is %d paths with ~", (int)COUNT_OF(expanded_paths));
    } else if (!text_format(expanded_paths[expanded_count], OS_PATH_SIZE, "%s%s", home, path + 1)) {
        problem_set(why, "is too long: the most is %d bytes", OS_PATH_SIZE - 1);
    } else {
        return expanded_paths[expanded_count++];
    }
    return NULL;
}

bool flag_path(const flag *self, const char *text, problem *why)
{
    const char *path = flags_expand_home(text, why);
    return path && flag_text(self, path, why);
}

bool flag_directory(const flag *self, const char *text, problem *why)
{
    return flag_path(self, text, why) &&
           (!path_is_absent(*(const char **)self->target) || problem_set(why, "does not exist"));
}

bool flag_paths(const flag *self, const char *text, problem *why)
{
    path_list *list = self->target;
    if (list->count == self->most) {
        return problem_set(why, "is one too many: the most is %u", (unsigned)self->most);
    }
    return flag_path(&(flag){.target = (void *)&list->paths[list->count++]}, text, why);
}

static void print_help(const flag_table *table)
{
    printf("Usage: crashcam %s %s\n\n%s\n\n", table->command, table->usage, table->about);
    for (const flag *f = table->flags; f < table->flags + table->flag_count; f++) {
        char name[64];
        text_format(name, sizeof name, "%s %s", f->name, f->value ? f->value : "");
        printf("  %-23s %s\n", name, f->help);
    }
}

/* Reads the flag at arguments[*index], and steps over its value. */
static bool read_flag(const flag_table *table, int count, char **arguments, int *index)
{
    const char *word = arguments[*index];
    size_t length = strcspn(word, "=");
    const flag *f = table->flags;
    const flag *end = f + table->flag_count;
    while (f < end && (strlen(f->name) != length || strncmp(f->name, word, length) != 0)) {
        f++;
    }
    if (f == end) {
        cli_say("%s has no option %.*s: see `crashcam %s --help`", table->command, (int)length, word,
                table->command);
        return false;
    }
    const char *value = word[length] ? word + length + 1 : NULL;
    if (f->value && !value && *index + 1 < count && !text_starts_with(arguments[*index + 1], "--")) {
        value = arguments[++*index];
    }
    problem why;
    if (f->value && !value) {
        cli_say("%s needs a value: %s %s", f->name, f->name, f->value);
    } else if (!f->value && value) {
        cli_say("%s takes no value", f->name);
    } else if (!f->read(f, value, &why)) {
        cli_say("%s %.200s%s%s", f->name, value, value && value[0] ? " " : "", why.text);
    } else {
        return true;
    }
    return false;
}

flags_result flags_read(const flag_table *table, int *count, char **arguments)
{
    int operands = 0;
    bool flags_ended = false;
    expanded_count = 0;
    for (int i = 0; i < *count; i++) {
        char *word = arguments[i];
        if (flags_ended || word[0] != '-' || word[1] == '\0') {
            if (!table->takes_operands) {
                cli_say("%s does not take '%s': see `crashcam %s --help`", table->command, word, table->command);
                return FLAGS_WRONG;
            }
            arguments[operands++] = word;
            flags_ended = flags_ended || table->operands_end_flags;
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            print_help(table);
            return FLAGS_HELPED;
        } else if (!read_flag(table, *count, arguments, &i)) {
            return FLAGS_WRONG;
        }
    }
    arguments[operands] = NULL;
    *count = operands;
    return FLAGS_READ;
}
