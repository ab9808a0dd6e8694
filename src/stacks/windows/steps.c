/* In the worker: goes through the steps of a job, and opens the game's files for them. */
#include "stacks/windows/job.h"

#include <stdlib.h>
#include <string.h>

job_module *job_module_at(job *j, uint64_t address)
{
    for (job_module *module = j->modules; module < j->modules + j->module_count; module++) {
        if (address - module->known.base < module->known.size) {
            return module;
        }
    }
    return NULL;
}

static bool is_build_of(const pe_image *image, const job_module *module)
{
    stack_module found = {0};
    pe_identify(image, &found);
    return image->stamp == module->stamp && image->size == module->known.size &&
           image->checksum == module->checksum &&
           (!module->known.build_id[0] || strcmp(found.build_id, module->known.build_id) == 0);
}

typedef struct mapped_image {
    pe_image image;
    const char *bytes;
    uint64_t size;
} mapped_image;

static bool read_mapped(void *user, uint64_t offset, void *out, size_t size)
{
    const mapped_image *file = user;
    return offset <= file->size && size <= file->size - offset && memcpy(out, file->bytes + offset, size);
}

/* Mapped, since a frame takes dozens of small reads. */
const pe_image *job_open_image(const char *path)
{
    win_path native;
    LARGE_INTEGER size;
    HANDLE file =
        path[0] && win_path_from(path, &native)
            ? CreateFileW(native.text, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                          OPEN_EXISTING, 0, NULL)
            : INVALID_HANDLE_VALUE;
    HANDLE mapping = file != INVALID_HANDLE_VALUE && GetFileSizeEx(file, &size)
                         ? CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL)
                         : NULL;
    mapped_image *mapped = mapping ? malloc(sizeof *mapped) : NULL;
    if (mapped) {
        mapped->bytes = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
        mapped->size = mapped->bytes ? (uint64_t)size.QuadPart : 0;
    }
    win_close(mapping);
    win_close(file);
    if (mapped && pe_open(&mapped->image, (byte_source){read_mapped, mapped}, false)) {
        return &mapped->image;
    }
    free(mapped);
    return NULL;
}

static const pe_image *image_if_there(job *j, job_module *module)
{
    static struct {
        const pe_image *image;
        bool was_tried;
    } opened[STACKS_MAX_MODULES];
    size_t i = (size_t)(module - j->modules);
    if (!opened[i].was_tried) {
        const pe_image *image = job_open_image(module->image);
        opened[i].image = image && is_build_of(image, module) ? image : NULL;
        opened[i].was_tried = true;
    }
    return opened[i].image;
}

const pe_image *job_image_of(job *j, job_module *module)
{
    const pe_image *image = image_if_there(j, module);
    module->is_missing = !image;
    return image;
}

static bool begin(_Atomic uint32_t *step)
{
    uint32_t waiting = STEP_WAITING;
    return atomic_compare_exchange_strong(step, &waiting, STEP_BEGUN);
}

/* A handler's own copy has no build ids. */
static void identify_modules(job *j)
{
    for (job_module *module = j->modules; module < j->modules + j->module_count; module++) {
        const pe_image *image = module->known.build_id[0] ? NULL : image_if_there(j, module);
        if (image) {
            pe_identify(image, &module->known);
        }
    }
}

/* In the order of their worth, since the time may run out at any of them. */
void frames_work(const dbghelp *d, void *memory)
{
    job *j = memory;
    /* It stands for a process that is not there, so it need only be no other's handle. */
    d->SymInitializeW(j, DBGHELP_NO_PATH, FALSE);
    for (job_thread *thread = j->threads; thread < j->threads + j->thread_count; thread++) {
        if (begin(&thread->unwinding)) {
            thread->unwinding = unwind_thread(d, j, thread) ? STEP_DONE : STEP_FAILED;
        }
    }
    identify_modules(j);
    for (const job_thread *thread = j->threads; thread < j->threads + j->thread_count; thread++) {
        for (size_t i = 0; i < thread->frame_count; i++) {
            job_module *module = job_module_at(j, thread->frames[i]);
            if (module && begin(&module->naming)) {
                module->naming = name_module(d, j, module) ? STEP_DONE : STEP_FAILED;
            }
        }
    }
}
