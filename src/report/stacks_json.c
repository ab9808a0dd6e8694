/* The fields of report.json that say where the game was. docs/stacks.md describes them. */
#include "report/stacks_json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* ---- Writing ---- */

/* As text, since many readers of JSON round a number above 2^53. */
static void put_address(json_node parent, const char *name, bool known, uint64_t address)
{
    char text[24];
    text_format(text, sizeof text, "0x%" PRIx64, address);
    json_put_text_or_null(parent, name, known ? text : "");
}

static void put_if_set(json_node parent, const char *name, bool value)
{
    if (value) {
        json_put_bool(parent, name, true);
    }
}

static void put_frames(json_node list, const stacks *s, const stack_thread *thread)
{
    for (size_t i = 0; i < thread->frame_count; i++) {
        const stack_frame *frame = &thread->frames[i];
        const stack_module *module = frame->module != STACKS_NO_MODULE ? &s->modules[frame->module] : NULL;
        json_node node = json_put_object(list, NULL);
        put_address(node, "address", frame->has_address, frame->address);
        json_put_text_or_null(node, "module", module ? module->name : "");
        put_address(node, "offset", module != NULL, module ? frame->address - module->base : 0);
        json_put_text_or_null(node, "function", frame->function ? frame->function : "");
        json_put_text_or_null(node, "file", frame->file ? frame->file : "");
        if (frame->line) {
            json_put_number(node, "line", frame->line);
        } else {
            json_put_null(node, "line");
        }
        put_if_set(node, "inlined", frame->inlined);
        put_if_set(node, "at_signal", frame->at_signal);
    }
}

static void put_fault(json_node root, const stacks *s)
{
    if (s->fault.happened) {
        json_node fault = json_put_object(root, "fault");
        put_address(fault, "address", s->fault.has_address, s->fault.address);
        json_put_integer(fault, "thread", (int64_t)(s->fault.thread & INT64_MAX));
        put_if_set(fault, "stack_overflow", s->fault.is_stack_overflow);
    } else {
        json_put_null(root, "fault");
    }
    if (s->exception_type[0]) {
        json_node exception = json_put_object(root, "exception");
        json_put_text(exception, "type", s->exception_type);
        json_put_text_or_null(exception, "message", s->exception_message);
    } else {
        json_put_null(root, "exception");
    }
}

void stacks_json_put(json_node root, const stacks *s)
{
    put_fault(root, s);
    json_node threads = json_put_array(root, "threads");
    for (size_t i = 0; i < s->thread_count; i++) {
        const stack_thread *thread = &s->threads[i];
        json_node node = json_put_object(threads, NULL);
        json_put_integer(node, "id", (int64_t)(thread->id & INT64_MAX));
        json_put_text_or_null(node, "name", thread->name);
        json_put_bool(node, "crashed", thread->crashed);
        put_if_set(node, "presents", thread->presents);
        put_if_set(node, "truncated", thread->truncated);
        put_frames(json_put_array(node, "frames"), s, thread);
    }
    json_node modules = json_put_array(root, "modules");
    for (size_t i = 0; i < s->module_count; i++) {
        const stack_module *module = &s->modules[i];
        json_node node = json_put_object(modules, NULL);
        json_put_text(node, "name", module->name);
        put_address(node, "base", true, module->base);
        json_put_integer(node, "size", (int64_t)(module->size & INT64_MAX));
        json_put_text_or_null(node, "build_id", module->build_id);
        if (module->code_id[0]) {
            json_put_text(node, "code_id", module->code_id);
            json_put_text_or_null(node, "debug_file", module->debug_file);
        }
    }
}

static size_t length_of(const char *text)
{
    return text ? strlen(text) : 0;
}

uint64_t stacks_json_likely_bytes(const stacks *s)
{
    enum { ENTRY_BYTES = 240 };
    uint64_t bytes = 2 * strlen(s->exception_message) + s->note_count * sizeof s->notes[0];
    for (size_t i = 0; i < s->module_count; i++) {
        bytes += ENTRY_BYTES + strlen(s->modules[i].name);
    }
    for (size_t i = 0; i < s->thread_count; i++) {
        const stack_thread *thread = &s->threads[i];
        bytes += ENTRY_BYTES;
        for (size_t k = 0; k < thread->frame_count; k++) {
            bytes += ENTRY_BYTES + length_of(thread->frames[k].function) + length_of(thread->frames[k].file);
        }
    }
    return bytes;
}

/* ---- Reading ---- */

static cJSON *first_of(const cJSON *object, const char *name)
{
    const cJSON *array = json_field(object, name);
    return cJSON_IsArray(array) ? array->child : NULL;
}

static bool read_address(const cJSON *object, const char *name, uint64_t *out)
{
    const char *text = json_text_of(object, name, "");
    char *end;
    *out = strtoull(text, &end, 16);
    return text_starts_with(text, "0x") && !*end;
}

static uint64_t count_of(const cJSON *object, const char *name, double most)
{
    double value = json_number_of(object, name, 0);
    return value > 0 && value <= most ? (uint64_t)value : 0;
}

static bool is_set(const cJSON *object, const char *name)
{
    return cJSON_IsTrue(json_field(object, name));
}

static void read_module(const cJSON *item, stack_module *module)
{
    text_copy_printable(module->name, sizeof module->name, json_text_of(item, "name", ""));
    module->size = read_address(item, "base", &module->base) ? count_of(item, "size", 0x1p53) : 0;
    text_copy(module->build_id, sizeof module->build_id, json_text_of(item, "build_id", ""));
    text_copy(module->code_id, sizeof module->code_id, json_text_of(item, "code_id", ""));
    text_copy(module->debug_file, sizeof module->debug_file,
              stacks_base_name(json_text_of(item, "debug_file", "")));
}

static void read_thread(const cJSON *item, const stacks *s, stack_thread *thread)
{
    *thread = (stack_thread){.id = count_of(item, "id", 0x1p53),
                             .crashed = is_set(item, "crashed"),
                             .presents = is_set(item, "presents"),
                             .truncated = is_set(item, "truncated")};
    text_copy_printable(thread->name, sizeof thread->name, json_text_of(item, "name", ""));
    for (const cJSON *from = first_of(item, "frames"); from; from = from->next) {
        stack_frame frame = {.function = json_text_of(from, "function", NULL),
                             .file = json_text_of(from, "file", NULL),
                             .line = (uint32_t)count_of(from, "line", UINT32_MAX),
                             .inlined = is_set(from, "inlined"),
                             .at_signal = is_set(from, "at_signal")};
        frame.has_address = read_address(from, "address", &frame.address);
        frame.module = frame.has_address ? stacks_module_at(s, frame.address) : STACKS_NO_MODULE;
        stacks_add_frame(thread, &frame);
    }
}

void stacks_json_read(const cJSON *report, stacks *out)
{
    memset(out, 0, sizeof *out);
    stack_module *module;
    stack_thread *thread;
    for (const cJSON *item = first_of(report, "modules"); item && (module = stacks_add_module(out));
         item = item->next) {
        read_module(item, module);
    }
    for (const cJSON *item = first_of(report, "threads"); item && (thread = stacks_add_thread(out));
         item = item->next) {
        read_thread(item, out, thread);
    }
}

bool stacks_json_replace_frames(cJSON *report, const stacks *s)
{
    bool failed = false;
    cJSON *item = first_of(report, "threads");
    for (size_t i = 0; item && i < s->thread_count; i++, item = item->next) {
        if (first_of(item, "frames")) {
            json_node thread = {item, &failed};
            cJSON_DeleteItemFromObjectCaseSensitive(item, "truncated");
            cJSON_DeleteItemFromObjectCaseSensitive(item, "frames");
            put_if_set(thread, "truncated", s->threads[i].truncated);
            put_frames(json_put_array(thread, "frames"), s, &s->threads[i]);
        }
    }
    return !failed;
}
