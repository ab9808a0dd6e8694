/* Games that fill the window and are killed: the bytes that their recorders write, and how soon the report is
 * there. */
#include "rig.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUNS = 5, WINDOW_SECONDS = 10, WARM_UP_SECONDS = 2, LIMIT_MS = 100 };

typedef struct outcome {
    double written_kb_per_second, encoded_kb_per_second;
    int64_t died_ns;
} outcome;

static void add_totals(outcome *o, crashcam *cam, double sign)
{
    crashcam_stats stats = rig_stats(cam);
    double written = rig_process_figure((pid_t)stats.recorder_pid, "io", "write_bytes:");
    o->written_kb_per_second += sign * written / 1000 / WINDOW_SECONDS;
    o->encoded_kb_per_second += sign * (double)stats.bytes_encoded / 1000 / WINDOW_SECONDS;
}

static void play_and_die(const char *snapshot_path, int last_words)
{
    outcome o = {0};
    crashcam *cam = rig_start((crashcam_options){.snapshot_path = snapshot_path});
    /* A snapshot reaches its full size only once the window is full. */
    for (int second = snapshot_path ? -WINDOW_SECONDS - 1 : -WARM_UP_SECONDS; second < WINDOW_SECONDS; second++) {
        if (second == 0) {
            add_totals(&o, cam, -1);
        }
        rig_play_a_second(cam, NULL);
    }
    add_totals(&o, cam, 1);
    o.died_ns = os_now_ns();
    rig_need(write(last_words, &o, sizeof o) == sizeof o, "write to a pipe");
    raise(SIGKILL);
}

/* Returns the milliseconds from the death to the rename. */
static double run_game(const char *snapshot_path, double *written, double *encoded)
{
    int ends[2];
    rig_need(pipe(ends) == 0, "make a pipe");
    pid_t game = fork();
    if (game == 0) {
        play_and_die(snapshot_path, ends[1]);
    }
    close(ends[1]);
    outcome o = {0};
    rig_need(game > 0 && read(ends[0], &o, sizeof o) == sizeof o, "run the game");
    close(ends[0]);
    rig_await(RIG_DIRECTORY "/reports/*/clip.mp4", true);
    double delay_ms = (double)(os_now_ns() - o.died_ns) / 1e6;
    waitpid(game, NULL, 0);
    rig_await(RIG_DIRECTORY "/rings/*.ring", false);
    path_remove_tree(RIG_DIRECTORY);
    rig_need(o.written_kb_per_second > 0, "count the bytes written: the working directory is not on a disk");
    *written = o.written_kb_per_second;
    *encoded = o.encoded_kb_per_second;
    return delay_ms;
}

void bench_disk(void)
{
    double written[RUNS], encoded[RUNS], delay_ms[RUNS];
    path_remove_tree(RIG_DIRECTORY);
    for (int run = 0; run < RUNS; run++) {
        delay_ms[run] = run_game(NULL, written + run, encoded + run);
    }
    measure_print(&(measure_row){.what = "From the death to the report's rename, 10 s window",
                                 .peer_name = "the limit",
                                 .unit = "ms",
                                 .device = measure_cpu_name(),
                                 .target = 1,
                                 .ours = measure_summarise(delay_ms, RUNS),
                                 .peer = {LIMIT_MS, LIMIT_MS}});
    measure_row row = {.what = "Recorder: bytes written to disk",
                       .peer_name = "bytes encoded",
                       .unit = "kB/s",
                       .device = measure_cpu_name(),
                       .target = 1.2,
                       .ours = measure_summarise(written, RUNS),
                       .peer = measure_summarise(encoded, RUNS)};
    measure_print(&row);

    run_game(RIG_DIRECTORY "/snapshot.mp4", written, encoded);
    row.what = "The same with a snapshot each second";
    row.target = 0;
    row.ours = measure_summarise(written, 1);
    row.peer = measure_summarise(encoded, 1);
    measure_print(&row);
}
