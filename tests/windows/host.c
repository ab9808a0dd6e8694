/* Makes a test game the host of overlay.c. Since the game imports it, it is loaded before our hook is. The
 * variable GUEST names another library to start in its place. */
#include "windows/com_check.h"

__declspec(dllimport) void guest_start(void);

/* This runs after our hook is loaded. */
__attribute__((constructor)) static void start_guest(void)
{
    const char *other = getenv("GUEST");
    any_method start = other ? (any_method)GetProcAddress(LoadLibraryA(other), "guest_start") : guest_start;
    CHECK(start);
    start();
}
