/* Stands for a graphics library that hangs or crashes as it loads, as FAULTY_DRIVER says. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((constructor)) static void misbehave(void)
{
    const char *how = getenv("FAULTY_DRIVER");
    if (how && strcmp(how, "crash") == 0) {
        fputs("driver: \x1b[2Jout of order\n", stderr);
        abort();
    }
    /* Otherwise it is the path of a file, for this process's id. */
    FILE *file = how ? fopen(how, "w") : NULL;
    if (file) {
        fprintf(file, "%d", (int)getpid());
        fclose(file);
    }
    for (;;) {
        pause();
    }
}
