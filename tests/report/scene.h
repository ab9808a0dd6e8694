/* A scratch crashcam directory with one made-up recording in it. */
#ifndef CRASHCAM_TESTS_SCENE_H
#define CRASHCAM_TESTS_SCENE_H

#include "report/read.h"
#include "report/report.h"
#include "storage/rig.h"
#include "support/check.h"

/* The date of time 0: 2026-01-31T12:00:00Z. */
#define SCENE_EPOCH_MS INT64_C(1769860800000)
#define SCENE_DSN "http://key@127.0.0.1:9/1"

typedef struct scene {
    char directory[OS_PATH_SIZE], ring_path[OS_PATH_SIZE];
    recording *rec;
    ring *r;
    uint32_t appended[RING_LANES];
    report_request request; /* a crash that ends the recording */
    report_outcome outcome;
    problem why;
} scene;

/* To free(): default settings with a window of one second, and an owner that is gone. */
recording *scene_recording(const char *directory);

/* With `frames` as rig_add_steady makes them, and a cut 10 ms after the last. A null directory is a new one. */
void scene_start(scene *s, const char *directory, uint32_t frames);
/* Stores the recording and lets go of the ring, as a recorder that dies does. */
void scene_abandon(scene *s);
void scene_end(scene *s);

void scene_mark(scene *s, ring_lane lane, int64_t time_ms, const char *category, const char *text);
/* To stack_dump_free: a script's exception in `count` frames, each of which has this function. */
stack_dump *scene_exception(const char *function, size_t count);
/* The report must be made. Returns its JSON, to cJSON_Delete(). */
cJSON *scene_report(scene *s);

/* Valid until the next call but three on this thread. */
const char *under(const char *folder, const char *name);
/* Dot names too; 0 for a folder that is not there. */
size_t count_entries(const char *folder);
void write_text_file(const char *path, const char *text);
#define TEXT_IS(object, name, text) (strcmp(json_text_of(object, name, "(none)"), text) == 0)

#endif
