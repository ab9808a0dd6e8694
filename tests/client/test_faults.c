/* Fails each allocation and system call of the library in turn, and shows that a frame needs none. */
#include "crashcam.h"
#include "support/faults.h"

static char directory[OS_PATH_SIZE];
static char snapshot[OS_PATH_SIZE];

static void note_error(void *user, uint32_t level, const char *message)
{
    *(_Atomic bool *)user = *(_Atomic bool *)user || (level == CRASHCAM_LOG_ERROR && message[0]);
}

static crashcam_result start(crashcam **cam, _Atomic bool *complained)
{
    return crashcam_start(&(crashcam_options){.struct_size = sizeof(crashcam_options),
                                              .directory = directory,
                                              .snapshot_path = snapshot,
                                              .width = 128,
                                              .height = 128,
                                              .fps = 120,
                                              .encoder = "software",
                                              .recorder_path = RECORDER,
                                              .log_callback = complained ? note_error : NULL,
                                              .log_user_data = (void *)complained},
                          cam);
}

static void play_a_frame(crashcam *cam, uint32_t number)
{
    static uint32_t pixels[300 * 300];
    static float samples[2 * 480];
    crashcam_rect mask = {0, 0, .5f, .5f};
    crashcam_stats stats = {.struct_size = sizeof stats};
    crashcam_wants_frame(cam);
    crashcam_submit_pixels(cam, &(crashcam_pixels){.struct_size = sizeof(crashcam_pixels),
                                                   .data = pixels,
                                                   .width = 100 + number % 200,
                                                   .height = 200,
                                                   .format = number % 4,
                                                   .masks = &mask,
                                                   .mask_count = number % 3 == 0});
    crashcam_submit_audio(
        cam, &(crashcam_audio){.struct_size = sizeof(crashcam_audio), .data = samples, .frames = 480});
    crashcam_set_masks(cam, &mask, number % 16 == 0);
    crashcam_mark(cam, "frame", "played");
    crashcam_set_tag(cam, "parity", number % 2 ? "odd" : "even");
    crashcam_attach_file(cam, "/log");
    crashcam_heartbeat(cam);
    crashcam_get_stats(cam, &stats);
}

static void a_whole_recording(void *user)
{
    (void)user;
    crashcam *cam = (crashcam *)directory;
    _Atomic bool complained = false;
    faults_begin();
    crashcam_result result = start(&cam, &complained);
    fault f = faults_end();
    CHECK_THAT(result == CRASHCAM_OK ? cam != NULL : f.call && !cam && complained, "%s failed: result %d", f.call,
               result);
    play_a_frame(cam, 1);
    crashcam_stop(cam);
}

static void every_failure_gives_an_error_and_leaks_nothing(void)
{
    CHECK(faults_try_each(FAULT_ALL, a_whole_recording, NULL) > 20);
}

static void frames_allocate_nothing(void)
{
    crashcam *cam;
    crashcam_stats stats = {.struct_size = sizeof stats};
    /* With no callback: the heap is the whole process's, and a message for one starts a thread. */
    CHECK(start(&cam, NULL) == CRASHCAM_OK);
    faults_take_peak_bytes();
    size_t before = faults_heap_bytes();
    for (uint32_t number = 0; stats.frames_captured < 50; number++) {
        play_a_frame(cam, number);
        os_sleep_ms(2);
        CHECK(crashcam_get_stats(cam, &stats) == CRASHCAM_OK);
    }
    CHECK(faults_take_peak_bytes() == before);
    crashcam_stop(cam);
}

int main(void)
{
    char scratch[OS_PATH_SIZE];
    scratch_directory(scratch);
    CHECK(path_join(directory, sizeof directory, scratch, "out") &&
          path_join(snapshot, sizeof snapshot, scratch, "now.mp4"));
    RUN(frames_allocate_nothing);
    RUN(every_failure_gives_an_error_and_leaks_nothing);
    CHECK(path_remove_tree(scratch));
    return 0;
}
