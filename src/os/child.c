/* Runs a program to its end. */
#include "os/child.h"

bool os_run(const char *const *arguments, uint32_t timeout_ms, os_end *end)
{
    os_child *child = os_child_start(arguments, false);
    if (!child) {
        return false;
    }
    *end = (os_end){OS_END_UNKNOWN, 0};
    int64_t deadline_ns = os_now_ns() + timeout_ms * NS_PER_MS;
    while (!os_child_ended(child, end) && os_now_ns() < deadline_ns) {
        os_sleep_ms(10);
    }
    os_child_close(child);
    return true;
}
