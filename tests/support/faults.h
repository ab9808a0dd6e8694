/* Fails each call to the system in turn, and finds leaks. Build the test with crashcam_add_fault_test.
 *
 *     static void starting(void *user)
 *     {
 *         ... set up ...
 *         faults_begin();
 *         thing *t = thing_start(&why);
 *         fault f = faults_end();
 *         CHECK(t || (f.call && why.text[0]));
 *         ... free everything ...
 *     }
 *     faults_try_each(FAULT_ALL, starting, NULL);
 *
 * It sees the calls of the code linked into the program, on every thread, and not those of shared libraries or of
 * child processes. */
#ifndef CRASHCAM_TESTS_FAULTS_H
#define CRASHCAM_TESTS_FAULTS_H

#include "support/check.h"

enum {
    FAULT_MEMORY = 1, /* the malloc family, mmap */
    FAULT_FILE = 2,   /* files and folders */
    FAULT_SYSTEM = 4, /* threads, processes, pipes, shared memory, entropy */
    FAULT_ALL = 7
};

typedef struct fault {
    const char *call; /* the first that was failed; null if none was */
    int error;
    bool lasting; /* every later call was failed too, so even tidying up was impossible */
} fault;

/* Runs the scenario with its first call failed, then its second, and so on until a run ends with none failed.
 * Then the same with faults that last, and with a full disk for the calls that can meet one. Each run must end
 * with the blocks, mappings, descriptors and threads that it began with. Returns the number of runs. */
unsigned faults_try_each(unsigned kinds, void (*scenario)(void *user), void *user);

/* Only the calls between these two count. */
void faults_begin(void);
fault faults_end(void);

/* The bytes that the malloc family has handed out and not got back: now, and at most since the last call. */
size_t faults_heap_bytes(void);
size_t faults_take_peak_bytes(void);

#endif
