/* Puts our functions in the place of others by changing tables of pointers, which works whatever their code is.
 * An overlay would take our function for the system's, so those that overlays hook go through detour.h. */
#ifndef CRASHCAM_HOOKS_WINDOWS_PATCH_H
#define CRASHCAM_HOOKS_WINDOWS_PATCH_H

#include "capture/d3d/com.h"
#include "os/windows/win32.h"

typedef void (*function)(void);

/* ---- Functions that a DLL exports (patch.c) ---- */

typedef struct route {
    const wchar_t *module; /* null ends a list */
    const char *name;
    function replacement;
    function *original; /* set before anyone can call the replacement */
} route;

/* A route for `detoured`. Its replacement is written as detour.h says, and `original` is the function that was
 * detoured, if any was. */
#define DETOURED(module, name, replacement)                \
    {                                                      \
        module, name, (function)(replacement), &(function) \
        {                                                  \
            NULL                                           \
        }                                                  \
    }

/* From now on every import of the functions in `rerouted`, and every GetProcAddress, leads to the replacement, and
 * so does every call of those in `detoured`. It loads none of their modules, and waits for those that are not
 * loaded yet. Both end with null. Call it once, from DllMain. */
void patch_routes(const route *const *rerouted, const route *const *detoured);

/* A writable page for code, less than `reach` bytes above `address`; or null. patch_seal makes it executable. */
BYTE *patch_allocate_above(uintptr_t address, uintptr_t reach);
bool patch_seal(BYTE *page);

/* Stores a pointer, or a 32-bit word, whole and whatever its page's protection. */
bool patch_store(void *place, uintptr_t value, size_t size);

/* ---- Methods of a COM class (methods.c) ---- */

/* Replaces a method for every object that shares this one's table. A repeat does nothing. `object` may be null. */
void patch_method(void *object, size_t offset, function replacement);
/* What the replacement must call for this object. */
function patch_original(void *object, function replacement);

#define PATCH_METHOD(object, table, method, replacement) \
    patch_method(object, offsetof(table, method), (function)(replacement))

#endif
