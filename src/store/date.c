/* Dates as reports write and read them. The C library's gmtime is not thread-safe in the same way on any two
 * systems. */
#include "store/date.h"

#include "os/text.h"

#include <string.h>

#define MS_PER_DAY INT64_C(86400000)
#define LAST_MS_OF_9999 INT64_C(253402300799999)

static int days_in_month(int year, int month)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return days[month - 1] + (month == 2 && leap);
}

void date_text(int64_t wall_ms, char out[DATE_SIZE])
{
    wall_ms = wall_ms < 0 ? 0 : wall_ms > LAST_MS_OF_9999 ? LAST_MS_OF_9999 : wall_ms;
    int day = (int)(wall_ms / MS_PER_DAY);
    int ms = (int)(wall_ms % MS_PER_DAY);
    int year = 1970;
    int month = 1;
    while (day >= days_in_month(year, month)) {
        day -= days_in_month(year, month);
        year += month / 12;
        month = month % 12 + 1;
    }
    text_format(out, DATE_SIZE, "%04d-%02d-%02dT%02d:%02d:%02d.%03dZ", year, month, day + 1, ms / 3600000,
                ms / 60000 % 60, ms / 1000 % 60, ms % 1000);
}

void date_for_name(int64_t wall_ms, char out[DATE_SIZE])
{
    char text[DATE_SIZE];
    date_text(wall_ms, text);
    for (const char *c = text; *c; c++) {
        if (*c != '-' && *c != ':') {
            *out++ = *c;
        }
    }
    *out = '\0';
}

void date_for_people(int64_t wall_ms, char out[DATE_SIZE])
{
    date_text(wall_ms, out);
    out[strlen("2026-01-31")] = ' ';
    out[strlen("2026-01-31 12:00:00")] = '\0';
}

/* ---- Reading. Each of these steps over what it has read. ---- */

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool skip_one_of(const char **text, const char *characters)
{
    bool found = **text && strchr(characters, **text);
    *text += found;
    return found;
}

static bool read_field(const char **text, int digits, int least, int most, int *value)
{
    for (*value = 0; digits > 0 && is_digit(**text); digits--) {
        *value = *value * 10 + (*(*text)++ - '0');
    }
    return digits == 0 && *value >= least && *value <= most;
}

static int days_before_year(int year)
{
    int past = year - 1;
    return 365 * past + past / 4 - past / 100 + past / 400;
}

static bool read_day(const char **text, int *days_since_1970)
{
    int year, month, day;
    /* The first hours of 1970 are in 1969 west of Greenwich. */
    if (!read_field(text, 4, 1969, 9999, &year)) {
        return false;
    }
    const char separator[] = {**text, '\0'};
    bool separated = skip_one_of(text, "-/");
    if (!read_field(text, 2, 1, 12, &month) || (separated && !skip_one_of(text, separator)) ||
        !read_field(text, 2, 1, days_in_month(year, month), &day)) {
        return false;
    }
    *days_since_1970 = days_before_year(year) - days_before_year(1970) + day - 1;
    while (--month > 0) {
        *days_since_1970 += days_in_month(year, month);
    }
    return true;
}

/* Minutes or seconds that may be left out, with or without their colon. */
static bool read_optional_field(const char **text, int most, int *value)
{
    *value = 0;
    return !(skip_one_of(text, ":") || is_digit(**text)) || read_field(text, 2, 0, most, value);
}

static bool read_time(const char **text, int *ms)
{
    int hour, minute, second;
    if (!read_field(text, 2, 0, 23, &hour)) {
        return false;
    }
    skip_one_of(text, ":");
    if (!read_field(text, 2, 0, 59, &minute)) {
        return false;
    }
    const char *before_seconds = *text;
    if (!read_optional_field(text, 60, &second)) {
        return false;
    }
    *ms = ((hour * 60 + minute) * 60 + second) * 1000;
    if (*text == before_seconds || !skip_one_of(text, ".,")) {
        return true;
    }
    bool has_digit = is_digit(**text);
    for (int scale = 100; is_digit(**text); scale /= 10) {
        *ms += (*(*text)++ - '0') * scale;
    }
    return has_digit;
}

static bool read_zone(const char **text, int *minutes_east)
{
    *minutes_east = 0;
    *text += strspn(*text, " ");
    if (skip_one_of(text, "Zz")) {
        return true;
    }
    *text += text_starts_with(*text, "UTC") || text_starts_with(*text, "GMT") ? 3 : 0;
    int sign = **text == '-' ? -1 : 1;
    int hours = 0, minutes = 0;
    bool read = !skip_one_of(text, "+-") ||
                (read_field(text, 2, 0, 23, &hours) && read_optional_field(text, 59, &minutes));
    *minutes_east = sign * (hours * 60 + minutes);
    return read;
}

bool date_parse(const char *text, int64_t *wall_ms)
{
    int days, ms, minutes_east;
    text += strspn(text, " ");
    if (!read_day(&text, &days) || !skip_one_of(&text, "Tt ") || !read_time(&text, &ms) ||
        !read_zone(&text, &minutes_east) || text[strspn(text, " ")]) {
        return false;
    }
    *wall_ms = days * MS_PER_DAY + ms - minutes_east * INT64_C(60000);
    return *wall_ms >= 0 && *wall_ms <= LAST_MS_OF_9999;
}
