/* Has DbgHelp write a minidump, in a worker. */
#include "stacks/minidump.h"

#include "stacks/windows/context.h"
#include "stacks/windows/worker.h"

#include <stdlib.h>
#include <string.h>

typedef struct minidump_job {
    os_process process;
    stack_fault fault;
    uint64_t size; /* 0: it failed. Over the limit, there are no bytes */
    uint8_t bytes[MINIDUMP_MOST_BYTES];
} minidump_job;

/* ---- In the worker ---- */

/* The system's own record says more than our note, if it is still there. An abort has none. */
static void describe_fault(HANDLE process, const stack_fault *fault, EXCEPTION_RECORD *record, CONTEXT *context)
{
    EXCEPTION_POINTERS theirs;
    if (fault->record && ReadProcessMemory(process, (void *)fault->record, &theirs, sizeof theirs, NULL) &&
        ReadProcessMemory(process, theirs.ExceptionRecord, record, sizeof *record, NULL) &&
        ReadProcessMemory(process, theirs.ContextRecord, context, sizeof *context, NULL) &&
        record->ExceptionCode == fault->code && record->NumberParameters <= EXCEPTION_MAXIMUM_PARAMETERS &&
        context->Rip == fault->registers.pc) {
        record->ExceptionRecord = NULL;
        context->ContextFlags &= CONTEXT_ALL; /* the larger registers lie beyond what was read */
        return;
    }
    *record = (EXCEPTION_RECORD){.ExceptionCode = fault->code, .ExceptionAddress = (void *)fault->registers.pc};
    stack_registers_to_context(&fault->registers, context);
}

void minidump_work(const dbghelp *d, void *memory)
{
    minidump_job *j = memory;
    win_path path;
    HANDLE process =
        win_process_open(j->process, PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | PROCESS_DUP_HANDLE);
    HANDLE file = process ? dbghelp_scratch_file(&path) : NULL;
    if (!file) {
        return;
    }
    EXCEPTION_RECORD record;
    CONTEXT context;
    describe_fault(process, &j->fault, &record, &context);
    MINIDUMP_EXCEPTION_INFORMATION exception = {(DWORD)j->fault.thread, &(EXCEPTION_POINTERS){&record, &context},
                                                FALSE};
    LARGE_INTEGER size = {0};
    DWORD read;
    /* Or Wine's would load every module's symbols. */
    d->SymInitializeW(process, DBGHELP_NO_PATH, FALSE);
    bool written =
        d->MiniDumpWriteDump(process, j->process.pid, file, MiniDumpNormal | MiniDumpWithUnloadedModules,
                             j->fault.registers.machine ? &exception : NULL, NULL, NULL) &&
        GetFileSizeEx(file, &size) && SetFilePointer(file, 0, NULL, FILE_BEGIN) == 0;
    if (written && (size.QuadPart > MINIDUMP_MOST_BYTES || ReadFile(file, j->bytes, size.LowPart, &read, NULL))) {
        j->size = (uint64_t)size.QuadPart;
    }
    win_close(file);
}

/* ---- In the recorder ---- */

void *minidump_take(const stack_target *target, void (*show_life)(void *user), void *user, size_t *size,
                    problem *why)
{
    worker w;
    if (!worker_open(&w, WORKER_WRITES_MINIDUMP, sizeof(minidump_job))) {
        problem_set(why, "there is no minidump: there was no memory for it");
        return NULL;
    }
    w.show_life = show_life;
    w.user = user;
    minidump_job *j = w.memory;
    j->process = target->process;
    j->fault = *target->fault;
    int64_t deadline_ns = os_now_ns() + MINIDUMP_TIME_LIMIT_MS * NS_PER_MS;
    worker_end end = worker_run(&w, &deadline_ns);
    *size = end == WORKER_DONE && os_process_alive(target->process) ? (size_t)j->size : 0;
    void *bytes = *size > 0 && *size <= MINIDUMP_MOST_BYTES ? malloc(*size) : NULL;
    if (bytes) {
        memcpy(bytes, j->bytes, *size);
    } else if (*size > MINIDUMP_MOST_BYTES) {
        problem_set(why, "there is no minidump: it was over %d MiB", MINIDUMP_MOST_BYTES >> 20);
    } else {
        problem_set(why, "there is no minidump: %s",
                    end == WORKER_LATE                   ? "it took too long to write"
                    : !os_process_alive(target->process) ? "the game ended before it was written"
                                                         : "DbgHelp could not write it");
    }
    worker_close(&w);
    return bytes;
}
