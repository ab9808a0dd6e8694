/* A crash reporter's hook in its plainest form: a signal handler that gets the clip before the game dies.
 * Usage: example_signal_handler [DIRECTORY] */
#include <crashcam.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static crashcam *cam;

static void on_crash(int number)
{
    static char path[CRASHCAM_PATH_SIZE + 1];
    crashcam_note_fault(cam, (uint32_t)number);
    if (crashcam_report_crash(cam, 5000, path, CRASHCAM_PATH_SIZE) == CRASHCAM_OK) {
        /* A real reporter would attach the file here. */
        size_t length = strlen(path);
        path[length] = '\n';
        if (write(STDOUT_FILENO, path, length + 1) < 0) {
            _exit(1);
        }
    }
    /* The handler is reset by now, so the game dies as it would have. That makes no second report. */
    raise(number);
}

int main(int count, char **arguments)
{
    crashcam_start(&(crashcam_options){.struct_size = sizeof(crashcam_options),
                                       .directory = count > 1 ? arguments[1] : "crashcam-out"},
                   &cam);

    /* On a stack of its own, the handler can run after a stack overflow too. */
    static char stack[65536];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_crash, .sa_flags = SA_ONSTACK | SA_RESETHAND}, NULL);

    static uint8_t picture[180][320][4];
    for (int frame = 1; frame <= 60; frame++) {
        memset(picture, 4 * frame, sizeof picture);
        crashcam_submit_pixels(
            cam, &(crashcam_pixels){
                     .struct_size = sizeof(crashcam_pixels), .data = picture, .width = 320, .height = 180});
        nanosleep(&(struct timespec){.tv_nsec = 16000000}, NULL);
    }
    raise(SIGSEGV);
    return 0;
}
