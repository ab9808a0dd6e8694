/* The method of every benchmark. */
#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WARM_UP_RUNS = 3, RUNS_IN_A_PASS = 10 };

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

measure_summary measure_summarise(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, ascending);
    return (measure_summary){.median = (samples[(count - 1) / 2] + samples[count / 2]) / 2,
                             .p99 = samples[(count * 99 + 99) / 100 - 1]};
}

static void run_pass(measure_work work, size_t uncounted, double *samples, size_t count)
{
    for (size_t i = 0; i < uncounted; i++) {
        work.run(work.context);
    }
    for (size_t i = 0; i < count; i++) {
        samples[i] = work.run(work.context);
    }
}

void measure_alternating(measure_row *row, measure_work ours, measure_work peer, size_t samples)
{
    double *costs = malloc(2 * samples * sizeof *costs);
    if (!costs) {
        fprintf(stderr, "bench: no memory for %zu samples\n", samples);
        exit(EXIT_FAILURE);
    }
    for (size_t done = 0; done < samples; done += RUNS_IN_A_PASS) {
        size_t uncounted = done == 0 ? WARM_UP_RUNS : 1;
        size_t count = samples - done < RUNS_IN_A_PASS ? samples - done : RUNS_IN_A_PASS;
        run_pass(ours, uncounted, costs + done, count);
        run_pass(peer, uncounted, costs + samples + done, count);
    }
    row->ours = measure_summarise(costs, samples);
    row->peer = measure_summarise(costs + samples, samples);
    free(costs);
}

static void print_text(const char *key, const char *text)
{
    printf("\"%s\": \"", key);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c == '"' || *c == '\\') {
            printf("\\u%04x", *c);
        } else {
            putchar(*c);
        }
    }
    printf("\", ");
}

static void print_summary(const char *key, measure_summary summary)
{
    printf("\"%s\": {\"median\": %.4g, \"p99\": %.4g}, ", key, summary.median, summary.p99);
}

void measure_print(const measure_row *row)
{
    putchar('{');
    print_text("row", row->what);
    print_summary("ours", row->ours);
    print_text("peer_name", row->peer_name);
    print_summary("peer", row->peer);
    print_text("unit", row->unit);
    print_text("device", row->device);
    if (row->peer.median > 0) {
        printf("\"ratio\": %.3f, ", row->ours.median / row->peer.median);
    } else {
        printf("\"ratio\": null, ");
    }
    if (row->target > 0) {
        printf("\"target\": %.3f}\n", row->target);
    } else {
        printf("\"target\": null}\n");
    }
    fflush(stdout);
}

int64_t measure_thread_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

const char *measure_cpu_name(void)
{
    static char name[128] = "unknown CPU";
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (file) {
        char line[256];
        while (fgets(line, sizeof line, file) && sscanf(line, "model name : %127[^\n]", name) != 1) {
        }
        fclose(file);
    }
    return name;
}
