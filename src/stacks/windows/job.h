/* The memory that is shared with a worker which finds frames and their names. Each thread and each module is a
 * step of its own, so a new worker can go on after the one that killed the last. */
#ifndef CRASHCAM_STACKS_WINDOWS_JOB_H
#define CRASHCAM_STACKS_WINDOWS_JOB_H

#include "stacks/fault.h"
#include "stacks/places.h"
#include "stacks/windows/pe.h"
#include "stacks/windows/worker.h"

enum { JOB_MOST_PLACES = 16384, JOB_MOST_INLINED = STACKS_MOST_PLACES - 1 };

typedef enum job_step { STEP_WAITING, STEP_BEGUN, STEP_DONE, STEP_FAILED } job_step;

typedef struct job_module {
    stack_module known;
    uint32_t stamp, checksum;
    char image[OS_PATH_SIZE];      /* the file that was loaded; empty for an old report */
    char debug_file[OS_PATH_SIZE]; /* a PDB or an image with its build id; empty to look beside `image` */
    uint32_t is_missing;           /* `image` was needed, and is gone or of another build */
    _Atomic uint32_t naming;       /* job_step */
} job_module;

typedef struct job_thread {
    stack_registers registers;
    uint64_t stack_address, stack_size, stack_at; /* the last from the start of the job */
    uint32_t most_frames;
    _Atomic uint32_t unwinding; /* job_step */
    _Atomic uint32_t frame_count;
    uint64_t frames[STACKS_MAX_FRAMES + 1]; /* where to look each up: a return address less one */
} job_thread;

/* The places at one address come together, innermost first. */
typedef struct job_place {
    uint64_t address;
    uint32_t count; /* at this address */
    stack_place place;
} job_place;

typedef struct job {
    uint32_t thread_count, module_count;
    _Atomic uint32_t place_count;
    job_thread threads[STACKS_MAX_THREADS];
    job_place places[JOB_MOST_PLACES];
    job_module modules[]; /* and then the stacks */
} job;

/* ---- In the recorder (job.c) ---- */

/* With the modules of `s`, and room for as many threads. Null, with a note, for want of memory. */
job *job_create(worker *w, stacks *s, size_t stack_bytes);
/* Runs workers until every step has been tried, or until the deadline. */
worker_end job_run(worker *w, int64_t deadline_ns);
/* Gives the frames of `s` the names that were found, and notes what is missing. */
void job_take_names(const worker *w, worker_end end, stacks *s);

/* ---- In the worker ---- */

/* Null if the address is in none. */
job_module *job_module_at(job *j, uint64_t address);
/* Null if it is no image. It stays open until the worker ends. */
const pe_image *job_open_image(const char *path);
/* Null if the module has no file of the build that was loaded. */
const pe_image *job_image_of(job *j, job_module *module);

/* False if the stack ends before its outermost frame. (unwind.c) */
bool unwind_thread(const dbghelp *d, job *j, job_thread *thread);
/* False if its debug file is damaged. (names.c) */
bool name_module(const dbghelp *d, job *j, job_module *module);

/* An image with no code that names this PDB, in a scratch file; or null. (stand_in.c) */
HANDLE stand_in_image(const char *pdb_path, uint32_t image_size, win_path *path);

#endif
