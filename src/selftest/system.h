/* What the checks need of a system that nothing else does. One folder a system. */
#ifndef CRASHCAM_SELFTEST_SYSTEM_H
#define CRASHCAM_SELFTEST_SYSTEM_H

#include "crashcam_gl.h"
#include "os/os.h"
#include "os/text.h"

bool system_temporary_folder(char out[OS_PATH_SIZE]);

/* From now on a fault ends this process at once, with no core file, dialog or debugger. */
void system_silence_faults(void);
/* Dies of an access violation. */
_Noreturn void system_crash(void);

/* Makes a context of OpenGL, or of OpenGL ES, current on this thread, and shows no window. Null if it cannot. */
crashcam_gl_loader system_open_gl(bool es, problem *why);

extern const char system_vulkan_library[];

#endif
