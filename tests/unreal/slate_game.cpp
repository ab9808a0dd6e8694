/* Drives the plugin's engine-free code in the order that Slate would, with the real library, and then aborts.
 * Usage: slate_game geometry, or slate_game SCENE LIBRARY RECORDER DIRECTORY. Memory stands in for the GPU.
 * A white bar along the top is as long as the frame's number. Whatever is magenta must never reach a clip. */
#include "CrashcamQueue.h"

#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <unistd.h>

using namespace Crashcam;

enum { WIDTH = 320, HEIGHT = 180, FRAMES = 90, GPU_LAG_PRESENTS = 5 };
/* Why a frame's masks cannot be trusted. */
enum { NONE, UNDESCRIBED, CROWDED, NOT_A_NUMBER };
static int frame;

struct copy {
    uint32_t pixels[HEIGHT][WIDTH];
    int ready_at;

    bool IsReady() const
    {
        return frame >= ready_at;
    }

    void Deliver(const FRecording &recording, const FMasks &masks)
    {
        assert(IsReady());
        crashcam_pixels picture = {};
        picture.struct_size = sizeof picture;
        picture.data = pixels;
        picture.width = WIDTH;
        picture.height = HEIGHT;
        picture.masks = masks.Rects;
        picture.mask_count = masks.Count;
        recording.Library.submit_pixels(recording.Cam, &picture);
    }

    void fill(int left, int top, int right, int bottom, uint32_t rgb)
    {
        for (int y = top; y < bottom; y++) {
            std::fill(pixels[y] + left, pixels[y] + right, rgb);
        }
    }
};

static void shrinking_ends_on_the_canvas_and_skips_no_pixel()
{
    assert((ShrunkenSize({3840, 2160}, {1280, 720}) == FExtent{1280, 720}));
    assert((ShrunkenSize({3440, 1440}, {1280, 720}) == FExtent{1280, 536}));
    assert((ShrunkenSize({801, 601}, {1280, 720}) == FExtent{801, 601}));
    for (uint32_t width = 2; width <= 16384; width += 127) {
        for (uint32_t height = 2; height <= 16384; height += 131) {
            const FExtent goal = ShrunkenSize({width, height}, {1280, 720});
            assert(goal.Width >= 2 && goal.Width <= 1280 && goal.Height >= 2 && goal.Height <= 720);
            int passes = 0;
            for (FExtent size{width, height}; !(size == goal);) {
                const FExtent next = NextShrinkStep(size, goal);
                assert(2 * next.Width >= size.Width && 2 * next.Height >= size.Height && ++passes <= 5);
                size = next;
            }
        }
    }
}

static void a_mirrored_widget_is_masked_where_it_is()
{
    FMasks masks;
    masks.Add(300, 150, 100, 50);
    const crashcam_rect rect = masks.InFractionsOf({400, 200}).Rects[0];
    assert(rect.x == .25f && rect.y == .25f && rect.width == .5f && rect.height == .5f);
}

static void a_library_that_lacks_a_call_is_not_used()
{
    FLibrary library = MakeIdleLibrary();
    const char *missing = BindLibrary(library, [](const char *name) {
        return strcmp(name, "crashcam_save") == 0 ? nullptr : reinterpret_cast<void *>(&abort);
    });
    assert(strcmp(missing, "crashcam_save") == 0 && library.start(nullptr, nullptr) == CRASHCAM_OFF);
}

static void start(FRecording &recording, const char *library, const char *recorder, const char *directory)
{
    void *handle = dlopen(library, RTLD_NOW);
    assert(handle && !BindLibrary(recording.Library, [handle](const char *name) { return dlsym(handle, name); }));
    crashcam_options options = {};
    options.struct_size = sizeof options;
    options.directory = directory;
    options.recorder_path = recorder;
    options.width = WIDTH;
    options.height = HEIGHT;
    options.encoder = "software";
    assert(recording.Library.start(&options, &recording.Cam) == CRASHCAM_OK);
}

static void play(FRecording &recording, const char *scene)
{
    static TCopyQueue<copy, 4> queue;
    const auto is = [scene](const char *name) { return strcmp(scene, name) == 0; };
    for (frame = 1; frame <= FRAMES; frame++, usleep(8000)) {
        const bool middle = frame >= 30 && frame < 60;
        const int doubt = is("doubt") && middle ? frame / 10 - 2 : NONE;
        FFramePrivacy privacy;
        privacy.bPaused = is("pause") && middle;
        if (is("pause") && (frame == 30 || frame == 60)) {
            recording.SetPaused(middle);
        } else if (is("discard") && frame == 60) {
            recording.Discard();
        }
        privacy.Epoch = recording.Epoch;

        const int left = frame * 67 % 280;
        const bool unmasked = privacy.bPaused || (is("discard") && frame < 60) || is("exposed");
        for (int i = 0; doubt == CROWDED && i < CRASHCAM_MAX_MASKS; i++) {
            privacy.Masks.Add(0, 0, 0, 0);
        }
        if (!unmasked) {
            privacy.Masks.Add(left, 130, doubt == NOT_A_NUMBER ? NAN : left + 30, 160);
        }
        queue.Present(recording, {WIDTH, HEIGHT}, [left](copy &slot) {
            assert(slot.IsReady());
            slot.fill(0, 0, WIDTH, HEIGHT, 0x606060);
            slot.fill(0, 0, 2 * frame, 20, 0xffffff);
            slot.fill(left, 130, left + 30, 160, 0xff00ff);
            slot.ready_at = frame + GPU_LAG_PRESENTS;
            return true;
        });
        if (doubt != UNDESCRIBED) {
            queue.Describe(privacy);
        }
    }
}

int main(int count, char **arguments)
{
    if (count == 2) {
        shrinking_ends_on_the_canvas_and_skips_no_pixel();
        a_mirrored_widget_is_masked_where_it_is();
        a_library_that_lacks_a_call_is_not_used();
        return 0;
    }
    assert(count == 5);
    FRecording recording;
    start(recording, arguments[2], arguments[3], arguments[4]);
    play(recording, arguments[1]);
    puts("played");
    fflush(stdout);
    abort();
}
