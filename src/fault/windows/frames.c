/* Walks the calling thread's own frames. */
#include "fault/windows/frames.h"

bool frames_step_out(CONTEXT *context)
{
    ULONG_PTR low;
    ULONG_PTR high;
    GetCurrentThreadStackLimits(&low, &high);
    DWORD64 base;
    DWORD64 sp = context->Rsp;
    RUNTIME_FUNCTION *function = sp >= low && sp < high ? RtlLookupFunctionEntry(context->Rip, &base, NULL) : NULL;
    if (!function) {
        return false;
    }
    void *handler_data;
    DWORD64 frame;
    RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, context->Rip, function, context, &handler_data, &frame, NULL);
    return context->Rsp > sp;
}

frame_search frames_find(uint64_t pc, uint64_t sp)
{
    CONTEXT context;
    RtlCaptureContext(&context);
    while (context.Rsp < sp) {
        if (!frames_step_out(&context)) {
            return FRAME_UNREACHABLE;
        }
    }
    /* A breakpoint is told as one byte before where the thread is. */
    return context.Rsp == sp && context.Rip - pc <= 1 ? FRAME_FOUND : FRAME_ABSENT;
}
