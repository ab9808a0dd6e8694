/* In the worker: turns a copied stack into the addresses of its frames. DbgHelp is given the unwind tables from
 * the game's own files, so it opens no debug file for this. */
#include "stacks/windows/context.h"
#include "stacks/windows/job.h"

#include <string.h>

/* DbgHelp hands its callbacks only the process's handle, which is the job. */
static const job_thread *walked;

static BOOL CALLBACK read_memory(HANDLE process, DWORD64 address, void *out, DWORD size, DWORD *done)
{
    uint64_t offset = address - walked->stack_address;
    job_module *module = job_module_at(process, address);
    const pe_image *image = module ? job_image_of(process, module) : NULL;
    DWORD got = 0;
    if (offset < walked->stack_size) {
        got = walked->stack_size - offset < size ? (DWORD)(walked->stack_size - offset) : size;
        memcpy(out, (const char *)process + walked->stack_at + offset, got);
    } else if (image && pe_read(image, (uint32_t)(address - module->known.base), out, size)) {
        got = size;
    }
    if (done) {
        *done = got;
    }
    return got == size;
}

static void *CALLBACK find_function(HANDLE process, DWORD64 address)
{
    /* DbgHelp can hold one entry while it asks for the next. */
    static pe_function found[16];
    static size_t next;
    pe_function *out = &found[next++ % COUNT_OF(found)];
    job_module *module = job_module_at(process, address);
    const pe_image *image = module ? job_image_of(process, module) : NULL;
    return image && pe_function_at(image, (uint32_t)(address - module->known.base), out) ? out : NULL;
}

static DWORD64 CALLBACK find_base(HANDLE process, DWORD64 address)
{
    const job_module *module = job_module_at(process, address);
    return module ? module->known.base : 0;
}

/* Only the innermost function can be a leaf. Past any other that has no table, each frame would be a guess. */
static bool can_be_left(job *j, uint64_t address, bool is_innermost)
{
    job_module *module = job_module_at(j, address);
    return module && job_image_of(j, module) && (is_innermost || find_function(j, address));
}

static void add_frame(job_thread *thread, uint64_t address)
{
    thread->frames[thread->frame_count] = address;
    thread->frame_count++;
}

bool unwind_thread(const dbghelp *d, job *j, job_thread *thread)
{
    walked = thread;
    CONTEXT context;
    stack_registers_to_context(&thread->registers, &context);
    add_frame(thread, context.Rip);
    /* After a call through a bad pointer, the return address is still where the call put it. */
    if (!job_module_at(j, context.Rip)) {
        if (!read_memory(j, context.Rsp, &context.Rip, sizeof context.Rip, NULL) ||
            !find_function(j, context.Rip - 1)) {
            return false;
        }
        context.Rsp += sizeof context.Rip;
        add_frame(thread, context.Rip - 1);
    }
    STACKFRAME64 frame = {.AddrPC = {context.Rip, 0, AddrModeFlat},
                          .AddrStack = {context.Rsp, 0, AddrModeFlat},
                          .AddrFrame = {context.Rbp, 0, AddrModeFlat}};
    /* The first call only gives back the frame that it was given. */
    for (bool is_first = true; thread->frame_count <= thread->most_frames; is_first = false) {
        uint64_t last = thread->frames[thread->frame_count - 1];
        uint64_t sp = frame.AddrStack.Offset;
        if (!can_be_left(j, last, thread->frame_count == 1)) {
            return false;
        }
        if (!d->StackWalk64(IMAGE_FILE_MACHINE_AMD64, j, thread, &frame, &context, read_memory, find_function,
                            find_base, NULL) ||
            !frame.AddrPC.Offset) {
            /* Every thread begins in ntdll. */
            return _stricmp(job_module_at(j, last)->known.name, "ntdll.dll") == 0;
        }
        if (!is_first && (frame.AddrStack.Offset <= sp || !job_module_at(j, frame.AddrPC.Offset - 1))) {
            return false;
        }
        if (!is_first) {
            add_frame(thread, frame.AddrPC.Offset - 1);
        }
    }
    return true;
}
