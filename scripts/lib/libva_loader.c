/* Takes the place of libva when the shipped FFmpeg is linked, and opens the machine's own libva at the first call.
 *
 * A folder that needed libva would not start where there is none, and one that brought its own could not load the
 * drivers of a newer system. A function that the machine's libva lacks fails as one that a driver lacks does. */
#pragma GCC visibility push(hidden)
#include <va/va_drm.h>
#include <va/va_str.h>
#pragma GCC visibility pop

#include <dlfcn.h>
#include <pthread.h>

static void *library;

static void open_library(void)
{
    library = dlopen("libva-drm.so.2", RTLD_NOW | RTLD_LOCAL); /* which brings libva.so.2 */
}

static void *find(const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_library);
    return library ? dlsym(library, name) : NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FORWARD_OR(otherwise, type, name, parameters, arguments)  \
    type name parameters                                          \
    {                                                             \
        type(*real) parameters = (type(*) parameters)find(#name); \
        return real ? real arguments : (otherwise);               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#define FORWARD(name, parameters, arguments) \
    FORWARD_OR(VA_STATUS_ERROR_UNIMPLEMENTED, VAStatus, name, parameters, arguments)

/* clang-format off */

/* Without libva there is still a display, so that FFmpeg goes on to vaInitialize, whose failure it explains. */
FORWARD_OR(&library, VADisplay, vaGetDisplayDRM, (int fd), (fd))
FORWARD_OR("libva-drm.so.2 is not installed", const char *, vaErrorStr, (VAStatus status), (status))

FORWARD_OR("", const char *, vaProfileStr, (VAProfile profile), (profile))
FORWARD_OR("", const char *, vaEntrypointStr, (VAEntrypoint entry), (entry))
FORWARD_OR(NULL, const char *, vaQueryVendorString, (VADisplay d), (d))
FORWARD_OR(NULL, VAMessageCallback, vaSetErrorCallback, (VADisplay d, VAMessageCallback call, void *user), (d, call, user))
FORWARD_OR(NULL, VAMessageCallback, vaSetInfoCallback, (VADisplay d, VAMessageCallback call, void *user), (d, call, user))
FORWARD_OR(0, int, vaMaxNumProfiles, (VADisplay d), (d))
FORWARD_OR(0, int, vaMaxNumEntrypoints, (VADisplay d), (d))
FORWARD_OR(0, int, vaMaxNumImageFormats, (VADisplay d), (d))

FORWARD(vaSetDriverName, (VADisplay d, char *name), (d, name))
FORWARD(vaInitialize, (VADisplay d, int *major, int *minor), (d, major, minor))
FORWARD(vaTerminate, (VADisplay d), (d))

FORWARD(vaQueryConfigProfiles, (VADisplay d, VAProfile *list, int *count), (d, list, count))
FORWARD(vaQueryConfigEntrypoints, (VADisplay d, VAProfile profile, VAEntrypoint *list, int *count), (d, profile, list, count))
FORWARD(vaGetConfigAttributes, (VADisplay d, VAProfile profile, VAEntrypoint entry, VAConfigAttrib *list, int count),
        (d, profile, entry, list, count))
FORWARD(vaCreateConfig, (VADisplay d, VAProfile profile, VAEntrypoint entry, VAConfigAttrib *list, int count, VAConfigID *config),
        (d, profile, entry, list, count, config))
FORWARD(vaDestroyConfig, (VADisplay d, VAConfigID config), (d, config))
FORWARD(vaCreateContext, (VADisplay d, VAConfigID config, int width, int height, int flag, VASurfaceID *targets, int count,
        VAContextID *context), (d, config, width, height, flag, targets, count, context))
FORWARD(vaDestroyContext, (VADisplay d, VAContextID context), (d, context))

FORWARD(vaQuerySurfaceAttributes, (VADisplay d, VAConfigID config, VASurfaceAttrib *list, unsigned *count), (d, config, list, count))
FORWARD(vaCreateSurfaces, (VADisplay d, unsigned format, unsigned width, unsigned height, VASurfaceID *surfaces, unsigned count,
        VASurfaceAttrib *list, unsigned list_count), (d, format, width, height, surfaces, count, list, list_count))
FORWARD(vaDestroySurfaces, (VADisplay d, VASurfaceID *surfaces, int count), (d, surfaces, count))
FORWARD(vaSyncSurface, (VADisplay d, VASurfaceID surface), (d, surface))
FORWARD(vaExportSurfaceHandle, (VADisplay d, VASurfaceID surface, uint32_t memory, uint32_t flags, void *descriptor),
        (d, surface, memory, flags, descriptor))

FORWARD(vaCreateBuffer, (VADisplay d, VAContextID context, VABufferType type, unsigned size, unsigned count, void *data,
        VABufferID *buffer), (d, context, type, size, count, data, buffer))
FORWARD(vaMapBuffer, (VADisplay d, VABufferID buffer, void **data), (d, buffer, data))
FORWARD(vaUnmapBuffer, (VADisplay d, VABufferID buffer), (d, buffer))
FORWARD(vaSyncBuffer, (VADisplay d, VABufferID buffer, uint64_t timeout_ns), (d, buffer, timeout_ns))
FORWARD(vaDestroyBuffer, (VADisplay d, VABufferID buffer), (d, buffer))
FORWARD(vaAcquireBufferHandle, (VADisplay d, VABufferID buffer, VABufferInfo *info), (d, buffer, info))
FORWARD(vaReleaseBufferHandle, (VADisplay d, VABufferID buffer), (d, buffer))
#if VA_CHECK_VERSION(1, 21, 0)
FORWARD_OR(vaMapBuffer(d, buffer, data), VAStatus, vaMapBuffer2, (VADisplay d, VABufferID buffer, void **data, uint32_t hints),
           (d, buffer, data, hints))
#endif

FORWARD(vaBeginPicture, (VADisplay d, VAContextID context, VASurfaceID target), (d, context, target))
FORWARD(vaRenderPicture, (VADisplay d, VAContextID context, VABufferID *buffers, int count), (d, context, buffers, count))
FORWARD(vaEndPicture, (VADisplay d, VAContextID context), (d, context))

FORWARD(vaQueryImageFormats, (VADisplay d, VAImageFormat *list, int *count), (d, list, count))
FORWARD(vaCreateImage, (VADisplay d, VAImageFormat *format, int width, int height, VAImage *image), (d, format, width, height, image))
FORWARD(vaDeriveImage, (VADisplay d, VASurfaceID surface, VAImage *image), (d, surface, image))
FORWARD(vaDestroyImage, (VADisplay d, VAImageID image), (d, image))
FORWARD(vaGetImage, (VADisplay d, VASurfaceID surface, int x, int y, unsigned width, unsigned height, VAImageID image),
        (d, surface, x, y, width, height, image))
FORWARD(vaPutImage, (VADisplay d, VASurfaceID surface, VAImageID image, int x, int y, unsigned width, unsigned height, int to_x,
        int to_y, unsigned to_width, unsigned to_height), (d, surface, image, x, y, width, height, to_x, to_y, to_width, to_height))

/* clang-format on */
