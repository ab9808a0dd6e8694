/* A report's threads and modules as an event's `stacktrace`, `threads` and `debug_meta`. */
#include "sentry/event_stacks.h"

#include "sentry/redact.h"
#include "stacks/own_code.h"

#include <inttypes.h>
#include <string.h>

enum { UUID_DIGITS = 32, DEBUG_ID_SIZE = 48 };

typedef struct writing {
    const stacks *stacks;
    bool is_used[STACKS_MAX_MODULES];
} writing;

static void put_address(json_node parent, const char *name, uint64_t address)
{
    char text[24];
    text_format(text, sizeof text, "0x%" PRIx64, address);
    json_put_text(parent, name, text);
}

/* ---- Frames ---- */

static const char *module_name(const stacks *s, const stack_frame *frame)
{
    return frame->module != STACKS_NO_MODULE ? redact_path(s->modules[frame->module].name) : "";
}

static bool is_in_app(const stacks *s, const stack_frame *frame)
{
    if (frame->module == STACKS_NO_MODULE) {
        return !frame->has_address;
    }
    char name[STACKS_FUNCTION_SIZE];
    function_short_name(frame->function ? frame->function : "", name, sizeof name);
    return is_own_code(module_name(s, frame), name);
}

static void put_frame(json_node node, writing *w, const stack_frame *frame)
{
    if (frame->has_address) {
        put_address(node, "instruction_addr", frame->address);
    } else {
        /* Or Sentry would trim the name as one of C++. */
        json_put_text(node, "platform", "other");
    }
    if (frame->module != STACKS_NO_MODULE) {
        w->is_used[frame->module] = true;
        json_put_text(node, "package", module_name(w->stacks, frame));
    }
    if (frame->function) {
        json_put_text(node, "function", frame->function);
    }
    if (frame->file) {
        json_put_text(node, "filename", frame->file);
    }
    if (frame->line) {
        json_put_integer(node, "lineno", frame->line);
    }
    json_put_bool(node, "in_app", is_in_app(w->stacks, frame));
}

/* Sentry turns each address into all the functions that are inlined there, so an address must go only once. It
 * bears the name of the game's innermost function, for a project that has no debug files. */
static size_t choose_frames(const stacks *s, const stack_thread *thread, size_t most,
                            const stack_frame *chosen[STACKS_MAX_FRAMES])
{
    size_t count = 0;
    for (size_t i = 0; i < thread->frame_count; i++) {
        const stack_frame *frame = &thread->frames[i];
        if (count > 0 && frame[-1].inlined && frame[-1].address == frame->address) {
            chosen[count - 1] = is_in_app(s, chosen[count - 1]) ? chosen[count - 1] : frame;
        } else if (count < most && count < STACKS_MAX_FRAMES) {
            chosen[count++] = frame;
        } else {
            break;
        }
    }
    return count;
}

static void put_stacktrace(json_node parent, writing *w, const stack_thread *thread, size_t most)
{
    const stack_frame *chosen[STACKS_MAX_FRAMES];
    size_t count = choose_frames(w->stacks, thread, most, chosen);
    if (count > 0) {
        json_node frames = json_put_array(json_put_object(parent, "stacktrace"), "frames");
        while (count > 0) {
            put_frame(json_put_object(frames, NULL), w, chosen[--count]);
        }
    }
}

static void put_thread(json_node node, const stack_thread *thread, bool is_leading)
{
    json_put_integer(node, "id", (int64_t)thread->id);
    if (thread->name[0]) {
        json_put_text(node, "name", thread->name);
    }
    json_put_bool(node, "crashed", thread->crashed);
    json_put_bool(node, "current", is_leading);
}

/* ---- Modules ---- */

/* The build id's first 16 bytes, padded with zeros and read as a little-endian GUID. */
static bool elf_debug_id(const char *build_id, char out[DEBUG_ID_SIZE])
{
    size_t length = strlen(build_id);
    if (length == 0 || length % 2 != 0 || strspn(build_id, "0123456789abcdef") != length) {
        return false;
    }
    char d[UUID_DIGITS + 1];
    text_format(d, sizeof d, "%s%0*d", build_id, UUID_DIGITS, 0);
    return text_format(out, DEBUG_ID_SIZE, "%.2s%.2s%.2s%.2s-%.2s%.2s-%.2s%.2s-%.4s-%.12s", d + 6, d + 4, d + 2, d,
                       d + 10, d + 8, d + 14, d + 12, d + 16, d + 20);
}

static bool pe_debug_id(const char *build_id, char out[DEBUG_ID_SIZE])
{
    return build_id[0] && !build_id[strspn(build_id, "0123456789abcdefABCDEF-")] &&
           text_copy(out, DEBUG_ID_SIZE, build_id);
}

/* Sentry takes no image without a debug id. The frames in such a module still name it. */
static void put_image(json_node images, const stack_module *module)
{
    bool is_pe = module->code_id[0] != '\0';
    char debug_id[DEBUG_ID_SIZE];
    if (module->size == 0 || !(is_pe ? pe_debug_id : elf_debug_id)(module->build_id, debug_id)) {
        return;
    }
    json_node image = json_put_object(images, NULL);
    json_put_text(image, "type", is_pe ? "pe" : "elf");
    json_put_text(image, "code_file", redact_path(module->name));
    json_put_text(image, "code_id", is_pe ? redact_path(module->code_id) : module->build_id);
    json_put_text(image, "debug_id", debug_id);
    if (module->debug_file[0]) {
        json_put_text(image, "debug_file", module->debug_file);
    }
    put_address(image, "image_addr", module->base);
    json_put_integer(image, "image_size", (int64_t)module->size);
}

void event_stacks_put(json_node event, json_node exception, const stacks *s, const stack_thread *leading,
                      stacks_extent extent)
{
    if (s->thread_count == 0) {
        return;
    }
    writing w = {.stacks = s};
    json_node threads = json_put_array(json_put_object(event, "threads"), "values");
    for (const stack_thread *thread = s->threads; thread < s->threads + s->thread_count; thread++) {
        json_node node = json_put_object(threads, NULL);
        put_thread(node, thread, thread == leading);
        if (thread == leading) {
            json_put_integer(exception, "thread_id", (int64_t)thread->id);
            put_stacktrace(exception, &w, thread, extent.leading_frames);
        } else {
            put_stacktrace(node, &w, thread, extent.other_frames);
        }
    }
    if (s->module_count > 0) {
        json_node images = json_put_array(json_put_object(event, "debug_meta"), "images");
        for (size_t i = 0; i < s->module_count; i++) {
            if (extent.all_modules || w.is_used[i]) {
                put_image(images, &s->modules[i]);
            }
        }
    }
}
