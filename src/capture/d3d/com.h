/* COM from C. Include this before any Direct3D header. */
#ifndef CRASHCAM_CAPTURE_D3D_COM_H
#define CRASHCAM_CAPTURE_D3D_COM_H

#define COBJMACROS
#include <windows.h>

#include <unknwn.h>

/* Accepts null. */
static inline void com_release(void *object)
{
    if (object) {
        IUnknown_Release((IUnknown *)object);
    }
}

static inline void *com_retain(void *object)
{
    if (object) {
        IUnknown_AddRef((IUnknown *)object);
    }
    return object;
}

/* A new reference to another interface of the object, or null. */
static inline void *com_query(void *object, const IID *wanted)
{
    void *found = NULL;
    return object && SUCCEEDED(IUnknown_QueryInterface((IUnknown *)object, wanted, &found)) ? found : NULL;
}

#endif
