/* Makes dumps from a live game, from a handler's copy, and from an exception. */
#include "recorder/dumps.h"

#include "channel/status.h"
#include "channel/threads.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A handler stops waiting for a recorder that seems to have stalled. */
static void show_life(void *c)
{
    channel_recorder_beats(c, os_now_ns());
}

stack_dump *dumps_take(const channel *c, os_process process, const stack_fault *fault, problem *why)
{
    if (process.realm != channel_owner(c).realm) {
        problem_set(why, "the game's threads could not be read: it is in a container of its own");
        return NULL;
    }
    stack_target target = {
        .process = process, .fault = fault, .presenting_thread = channel_thread(c, process.pid, THREAD_PRESENTS)};
    stack_dump *dump = stack_dump_take(&target, why);
    if (fault && channel_settings(c)->minidump) {
        stack_dump_add_minidump(dump, &target, show_life, (channel *)c);
    }
    return dump;
}

stack_dump *dumps_explain(const channel *c, const char *note)
{
    stack_dump *dump = channel_settings(c)->stacks ? stack_dump_empty() : NULL;
    stack_dump_note(dump, note);
    return dump;
}

stack_dump *dumps_take_or_explain(const channel *c, os_process process, const stack_fault *fault)
{
    problem why = {""};
    stack_dump *dump = channel_settings(c)->stacks ? dumps_take(c, process, fault, &why) : NULL;
    return dump ? dump : dumps_explain(c, why.text);
}

static stack_copy read_copy(const channel *c, const channel_fault *fault, fault_copy *kept)
{
    uint32_t modules_size;
    uint8_t *stack;
    char *modules;
    channel_read_fault_copy(c, fault, kept, &modules_size);
    bool is_there = channel_fault_room(c, fault->ticket, &stack, &modules);
    return (stack_copy){.fault = fault->note.fault,
                        .thread_name = kept->thread_name,
                        .stack_address = kept->stack_address,
                        .stack = stack,
                        .stack_size = is_there ? kept->stack_size : 0,
                        .modules = modules,
                        .modules_size = is_there ? modules_size : 0};
}

stack_dump *dumps_from_copy(const channel *c, const channel_fault *fault, const problem *why)
{
    fault_copy kept;
    stack_copy copy = read_copy(c, fault, &kept);
    stack_dump *dump = stack_dump_from_copy(&copy);
    stack_dump_note(dump, why->text[0] ? why->text : "the game ended before its other threads could be read");
    stack_dump_note(dump, channel_settings(c)->minidump ? "there is no minidump, for the same reason" : NULL);
    return dump;
}

bool dumps_copy_shows_wine(const channel *c, const channel_fault *fault)
{
    static const char wines[] = "/ntdll.so\n";
    fault_copy kept;
    stack_copy copy = read_copy(c, fault, &kept);
    for (size_t at = 0; at + strlen(wines) <= copy.modules_size; at++) {
        if (memcmp(copy.modules + at, wines, strlen(wines)) == 0) {
            return true;
        }
    }
    return false;
}

static const char *or_null(const char *text)
{
    return text[0] ? text : NULL;
}

static stack_dump *from_exception(const channel_exception *given)
{
    stack_script_frame frames[CRASHCAM_MAX_EXCEPTION_FRAMES];
    for (uint32_t i = 0; i < given->frame_count; i++) {
        const channel_frame *frame = &given->frames[i];
        frames[i] = (stack_script_frame){or_null(frame->function), or_null(frame->file), frame->line};
    }
    stack_dump *dump = stack_dump_from_exception(&(stack_exception){.type = given->type,
                                                                    .message = given->message,
                                                                    .thread_name = given->thread_name,
                                                                    .thread = given->thread,
                                                                    .frames = frames,
                                                                    .frame_count = given->frame_count});
    if (given->dropped_frames) {
        char note[80];
        text_format(note, sizeof note, "the exception's %" PRIu32 " outermost frames are left out",
                    given->dropped_frames);
        stack_dump_note(dump, note);
    }
    return dump;
}

static stack_dump *read_exception(bool (*read)(const channel *, uint32_t, channel_exception *), const channel *c,
                                  uint32_t key)
{
    channel_exception *exception = malloc(sizeof *exception);
    stack_dump *dump = exception && read(c, key, exception) ? from_exception(exception) : NULL;
    free(exception);
    return dump;
}

stack_dump *dumps_of_save(const channel *c, uint32_t ticket)
{
    return read_exception(channel_exception_at_save, c, ticket);
}

stack_dump *dumps_of_fatal_exception(const channel *c, uint32_t pid)
{
    return read_exception(channel_exception_at_crash, c, pid);
}
