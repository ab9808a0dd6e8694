/* Asks whether a window that draws nothing still answers. A thread waits for that, as a hung one never does. */
#include "recorder/ping.h"

#include "os/watch.h"

enum { PATIENCE_MS = 1000, PAUSE_MS = 50 };

/* Static, as a thread that a frozen window system holds must end with the process. */
static struct {
    os_thread *thread;
    followed_window window;
    int64_t asked_ns;
    bool answered;
    _Atomic bool is_over;
} question;

static void ask(void *unused)
{
    (void)unused;
    question.answered = os_window_answers(question.window.window_kind, question.window.window, PATIENCE_MS);
    question.is_over = true;
}

bool ping_look(const followed_window *followed, int64_t now_ns)
{
    if (question.thread && question.is_over) {
        os_thread_join(question.thread);
        question.thread = NULL;
        /* One that waited here while the game drew again says nothing about this silence. */
        return question.answered && now_ns - question.asked_ns <= 2 * PATIENCE_MS * NS_PER_MS;
    }
    if (!question.thread && followed->window_kind != CRASHCAM_WINDOW_OTHER &&
        now_ns - question.asked_ns >= PAUSE_MS * NS_PER_MS) {
        question.window = *followed;
        question.asked_ns = now_ns;
        question.is_over = false;
        question.thread = os_thread_start("crashcam-ping", ask, NULL);
    }
    return false;
}
