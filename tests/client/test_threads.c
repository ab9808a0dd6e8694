/* Every call from threads of its own, against a real recorder. It is here for ThreadSanitizer above all. */
#include "crashcam.h"
#include "support/check.h"

static crashcam *cam;
static _Atomic bool done;

static void note_message(void *user, uint32_t level, const char *message)
{
    *(_Atomic uint32_t *)user += level > 0 && message[0];
}

static void render(void *unused)
{
    static uint32_t pixels[160 * 90];
    for ((void)unused; !done; os_sleep_ms(2)) {
        crashcam_wants_frame(cam);
        CHECK(crashcam_submit_pixels(cam, &(crashcam_pixels){.struct_size = sizeof(crashcam_pixels),
                                                             .data = pixels,
                                                             .width = 160,
                                                             .height = 90}) == CRASHCAM_OK);
    }
}

static void mix(void *unused)
{
    static float samples[2 * 480];
    for ((void)unused; !done; os_sleep_ms(10)) {
        CHECK(crashcam_submit_audio(
                  cam, &(crashcam_audio){.struct_size = sizeof(crashcam_audio), .data = samples, .frames = 480}) ==
              CRASHCAM_OK);
    }
}

static void play(void *name)
{
    for (uint32_t turn = 0; !done; turn++, os_sleep_ms(1)) {
        crashcam_stats stats = {.struct_size = sizeof stats};
        CHECK(crashcam_mark(cam, name, "a turn") == CRASHCAM_OK && crashcam_attach_file(cam, name) == CRASHCAM_OK);
        CHECK(crashcam_set_tag(cam, name, turn % 2 ? "odd" : NULL) == CRASHCAM_OK);
        CHECK(crashcam_set_tag(cam, "shared", name) == CRASHCAM_OK &&
              crashcam_get_stats(cam, &stats) == CRASHCAM_OK);
        CHECK(crashcam_set_masks(cam, &(crashcam_rect){0, 0, .1f, .1f}, turn % 2) == CRASHCAM_OK);
        crashcam_set_paused(cam, turn % 200 == 0);
        crashcam_set_upload_allowed(cam, turn % 2);
        crashcam_heartbeat(cam);
        if (turn == 20) {
            crashcam_discard(cam);
        }
    }
}

static void save(void *unused)
{
    (void)unused;
    crashcam_result result = crashcam_save(cam, 60000, NULL, 0);
    CHECK(result == CRASHCAM_OK || result == CRASHCAM_ERROR_NO_CLIP);
}

static void crash(void *unused)
{
    (void)unused;
    char path[CRASHCAM_PATH_SIZE];
    os_file_facts facts;
    crashcam_note_fault(cam, 11);
    crashcam_result result = crashcam_report_crash(cam, 60000, path, sizeof path);
    CHECK(result == CRASHCAM_OK ? os_path_facts(path, &facts)
                                : result == CRASHCAM_OFF || result == CRASHCAM_ERROR_NO_CLIP);
}

int main(void)
{
    char directory[OS_PATH_SIZE];
    scratch_directory(directory);
    for (uint32_t round = 0; round < 3; round++) {
        _Atomic uint32_t messages = 0;
        CHECK(crashcam_start(&(crashcam_options){.struct_size = sizeof(crashcam_options),
                                                 .directory = directory,
                                                 .width = 160,
                                                 .height = 128,
                                                 .encoder = "software",
                                                 .recorder_path = RECORDER,
                                                 .log_callback = note_message,
                                                 .log_user_data = (void *)&messages},
                             &cam) == CRASHCAM_OK);
        done = false;
        os_thread *threads[] = {os_thread_start("render", render, NULL), os_thread_start("mix", mix, NULL),
                                os_thread_start("play", play, "one"), os_thread_start("play", play, "two")};
        os_sleep_ms(400);
        os_thread *saver = os_thread_start("save", save, NULL);
        save(NULL);
        os_thread_join(saver);
        done = true;
        for (size_t i = 0; i < COUNT_OF(threads); i++) {
            CHECK(threads[i]);
            os_thread_join(threads[i]);
        }
        /* The one overlap that crashcam_stop allows. */
        os_thread *crasher = os_thread_start("crash", crash, NULL);
        os_sleep_ms(round);
        crashcam_stop(cam);
        os_thread_join(crasher);
        CHECK(messages >= 2);
    }
    CHECK(path_remove_tree(directory));
    return 0;
}
