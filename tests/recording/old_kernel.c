/* Preloaded into a recorder, it stands in for Linux before 6.15, where a pidfd keeps no exit status. */
#include <errno.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((visibility("default"))) int ioctl(int descriptor, unsigned long request, ...)
{
    enum { PIDFD_REQUESTS = 0xff };
    if (_IOC_TYPE(request) == PIDFD_REQUESTS) {
        errno = ENOTTY;
        return -1;
    }
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    return (int)syscall(SYS_ioctl, descriptor, request, argument);
}
