/* What /proc shows of a thread. */
#include "os/glance.h"

#include "os/linux/proc.h"
#include "os/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>

static bool read_of_thread(uint32_t pid, uint64_t thread, const char *name, char *out, size_t size)
{
    char path[48];
    text_format(path, sizeof path, "task/%" PRIu64 "/%s", thread, name);
    return proc_read_of(pid, path, out, size) > 0;
}

/* The line is "running", or ends with the stack pointer and the program counter. */
static uint64_t stack_pointer(char *line)
{
    char *last = strrchr(line, ' ');
    if (last) {
        *last = '\0';
        last = strrchr(line, ' ');
    }
    return last ? strtoull(last, NULL, 16) : 0;
}

os_glance os_glance_at(os_process process, uint64_t thread, uint64_t address)
{
    char text[4096];
    os_glance seen = {0};
    /* A thread that is ending has given up its memory, and shows an empty mask. */
    if (!read_of_thread(process.pid, thread, "status", text, sizeof text) || !strstr(text, "\nVmSize:")) {
        return (os_glance){.is_gone = true};
    }
    const char *blocked = strstr(text, "\nSigBlk:");
    seen.unblocked = blocked ? ~strtoull(blocked + strlen("\nSigBlk:"), NULL, 16) : 0;
    seen.sp = read_of_thread(process.pid, thread, "syscall", text, sizeof text) ? stack_pointer(text) : 0;
    seen.has_word =
        process_vm_readv((pid_t)thread, &(struct iovec){&seen.word, sizeof seen.word}, 1,
                         &(struct iovec){(void *)(uintptr_t)address, sizeof seen.word}, 1, 0) == sizeof seen.word;
    return seen;
}
