/* Dates as reports write them. The C library's gmtime is not thread-safe in the same way on any two systems. */
#include "store/date.h"

#include "os/text.h"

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
