/* The least that any filter must do. */
#include "plain_read.h"

#include "measure.h"

#ifdef __x86_64__
#define WIDEST_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

enum { LINE = 64, WAYS = 18, TRIALS = 9 };

typedef uint64_t half_line __attribute__((vector_size(LINE / 2), may_alias));

static volatile uint64_t kept;

WIDEST_VECTORS static void read_all(plain_read way)
{
    size_t length = way.size / way.streams / LINE * LINE;
    half_line seen = {0};
    for (size_t at = 0; at < length; at += LINE) {
        for (size_t stream = 0; stream < way.streams; stream++) {
            const uint8_t *line = way.data + stream * length + at;
            if (way.prefetch_bytes && at + way.prefetch_bytes < length) {
                __builtin_prefetch(line + way.prefetch_bytes);
            }
            seen |= *(const half_line *)line | *(const half_line *)(line + LINE / 2);
        }
    }
    kept = seen[0] | seen[1] | seen[2] | seen[3];
}

double plain_read_ms(void *context)
{
    int64_t start_ns = measure_thread_ns();
    read_all(*(const plain_read *)context);
    return (double)(measure_thread_ns() - start_ns) / 1e6;
}

plain_read plain_read_fastest(const uint8_t *data, size_t size)
{
    static const size_t streams[] = {1, 2, 4, 6, 8, 12};
    static const size_t prefetch_bytes[] = {0, 512, 2048};
    plain_read ways[WAYS];
    double costs[WAYS][TRIALS];
    for (size_t trial = 0; trial < TRIALS; trial++) {
        for (size_t i = 0; i < WAYS; i++) {
            ways[i] = (plain_read){data, size, streams[i / 3], prefetch_bytes[i % 3]};
            costs[i][trial] = plain_read_ms(&ways[i]);
        }
    }
    size_t best = 0;
    for (size_t i = 1; i < WAYS; i++) {
        if (measure_summarise(costs[i], TRIALS).median < measure_summarise(costs[best], TRIALS).median) {
            best = i;
        }
    }
    return ways[best];
}
