/* The method of every benchmark: warm-up, alternating passes, median and 99th percentile, one JSON line a row. */
#ifndef CRASHCAM_BENCH_MEASURE_H
#define CRASHCAM_BENCH_MEASURE_H

#include <stddef.h>
#include <stdint.h>

typedef struct measure_summary {
    double median, p99;
} measure_summary;

/* Sorts `samples`, of which there is at least one. */
measure_summary measure_summarise(double *samples, size_t count);

/* Does the work once and returns what it cost, in the row's unit. */
typedef struct measure_work {
    double (*run)(void *context);
    void *context;
} measure_work;

typedef struct measure_row {
    const char *what, *peer_name, *unit, *device;
    double target; /* the most that the ratio of the medians may be; 0 for a row that only informs */
    measure_summary ours, peer;
} measure_row;

/* Fills in `ours` and `peer` from `samples` runs of each. They take turns in short passes, so that drifting
 * clocks and other load fall on both alike, and each pass starts with a run that is not counted. */
void measure_alternating(measure_row *row, measure_work ours, measure_work peer, size_t samples);

void measure_print(const measure_row *row);

/* The CPU time of this thread: it leaves out the time that other processes take. */
int64_t measure_thread_ns(void);
/* A static string. */
const char *measure_cpu_name(void);

#endif
