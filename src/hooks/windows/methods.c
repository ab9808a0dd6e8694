/* Replaces methods in COM tables. One interface can have several: one for each API, debug layer and wrapper. */
#include "hooks/windows/patch.h"

typedef struct patched_method {
    const void *table;
    function replacement, original;
} patched_method;

/* Only ever added to, so a reader needs no lock. Past its end, classes go unhooked. */
static patched_method methods[128];
static _Atomic size_t method_count;

static const patched_method *find_method(const void *table, function replacement)
{
    for (size_t i = 0, count = atomic_load(&method_count); i < count; i++) {
        if (methods[i].replacement == replacement && (!table || methods[i].table == table)) {
            return &methods[i];
        }
    }
    return NULL;
}

void patch_method(void *object, size_t offset, function replacement)
{
    static SRWLOCK lock = SRWLOCK_INIT;
    if (!object) {
        return;
    }
    char *table = *(char **)object;
    function *slot = (function *)(table + offset);
    AcquireSRWLockExclusive(&lock);
    /* An overlay may have put its own over ours since. To take the slot again would make the two call each other.
     */
    size_t count = atomic_load(&method_count);
    if (*slot != replacement && !find_method(table, replacement) && count < COUNT_OF(methods)) {
        methods[count] = (patched_method){table, replacement, *slot};
        atomic_store(&method_count, count + 1);
        patch_store(slot, (uintptr_t)replacement, sizeof *slot);
    }
    ReleaseSRWLockExclusive(&lock);
}

function patch_original(void *object, function replacement)
{
    /* Some overlays give an object a copy of its table, with our replacement in it. */
    const patched_method *method = find_method(*(void **)object, replacement);
    return (method ? method : find_method(NULL, replacement))->original;
}
