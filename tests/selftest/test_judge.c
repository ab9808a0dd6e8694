/* The judge of `crashcam selftest` finds each fault that it is there for, in frames that are made by hand. */
#include "selftest/judge.h"
#include "selftest/scene.h"
#include "support/check.h"

static AVFrame *frame;
static judgement j;
static problem why;

/* BT.709 as integers, in the form that the standard's users print. */
static void fill(scene_area area, const uint8_t rgb[3])
{
    const int r = rgb[0], g = rgb[1], b = rgb[2];
    const int yuv[3] = {16 + ((47 * r + 157 * g + 16 * b + 128) >> 8), (-26 * r - 86 * g + 112 * b + 32896) >> 8,
                        (112 * r - 102 * g - 10 * b + 32896) >> 8};
    for (int plane = 0; plane < 3; plane++) {
        uint32_t divisor = plane ? 6 : 3;
        for (uint32_t y = area.y * 2 / divisor; y < (area.y + area.height) * 2 / divisor; y++) {
            memset(frame->data[plane] + y * frame->linesize[plane] + area.x * 2 / divisor, yuv[plane],
                   area.width * 2 / divisor);
        }
    }
}

static void draw(uint32_t number)
{
    static const uint8_t black[3] = {0};
    for (uint32_t patch = 0; patch < SCENE_PATCHES; patch++) {
        bool hidden = patch == SCENE_SECRET_PATCH && scene_is_masked(number);
        fill(scene_patch_area(patch), hidden ? black : scene_patches[patch].rgb);
    }
    for (uint32_t cell = 1; cell <= SCENE_LAST_FRAME; cell++) {
        fill(scene_cell_area(cell), cell <= number ? scene_patches[0].rgb : black);
    }
}

/* The frames are hexadecimal digits. */
static bool judge_frames(const char *numbers, uint64_t dropped)
{
    j = (judgement){0};
    for (; *numbers; numbers++) {
        draw((uint32_t)strtoul((char[]){*numbers, '\0'}, NULL, 16));
        if (!judge_frame(&j, frame, &why)) {
            return false;
        }
    }
    return judge_whole(&j, dropped, &why);
}

static void expect_fault(bool accepted, const char *words)
{
    CHECK_THAT(!accepted && strstr(why.text, words), "%s", accepted ? "accepted" : why.text);
}

static bool judge_alone(void)
{
    return judge_frame(&(judgement){0}, frame, &why);
}

static void the_order_the_gaps_and_the_end_are_judged(void)
{
    CHECK_THAT(judge_frames("00123456789a", 0) && j.frames == 10, "%s", why.text);
    CHECK_THAT(judge_frames("01234569a", 2) && j.frames == 8, "%s", why.text);
    expect_fault(judge_frames("01234569a", 1), "2 of 10 frames are missing");
    expect_fault(judge_frames("0132", 99), "wrong order: frame 2 comes after frame 3");
    expect_fault(judge_frames("0122", 99), "wrong order");
    expect_fault(judge_frames("049", 99), "the last frame is lost");
    expect_fault(judge_frames("", 99), "the last frame is lost");
    expect_fault(judge_frames("01a", 99), "every frame with a mask was dropped");
}

static void a_mask_that_leaks_or_lingers_is_found(void)
{
    const uint8_t *secret = scene_patches[SCENE_SECRET_PATCH].rgb;
    scene_area area = scene_patch_area(SCENE_SECRET_PATCH);
    draw(4);
    fill(area, secret);
    expect_fault(judge_alone(), "wrong mask: the patch that frame 4 hides is YUV");
    draw(4);
    fill((scene_area){area.x, area.y, 6, area.height}, secret);
    expect_fault(judge_alone(), "wrong mask: the patch that frame 4 hides has pixels");
    draw(5);
    fill(area, (const uint8_t[3]){0});
    expect_fault(judge_alone(), "wrong mask: the patch that frame 5 shows");
}

static void a_wrong_colour_a_torn_frame_and_a_wrong_tag_are_found(void)
{
    draw(1);
    fill(scene_patch_area(9), (const uint8_t[]){136, 136, 136});
    expect_fault(judge_alone(), "wrong colour: the grey patch is YUV 133 128 128, not 126 128 128");
    draw(2);
    fill(scene_cell_area(5), scene_patches[0].rgb);
    expect_fault(judge_alone(), "wrong picture: cell 5 of frame 2");
    draw(1);
    frame->colorspace = AVCOL_SPC_SMPTE170M;
    expect_fault(judge_alone(), "BT.709");
    frame->height--;
    expect_fault(judge_alone(), "1280x719");
}

int main(void)
{
    frame = av_frame_alloc();
    CHECK(frame);
    frame->format = AV_PIX_FMT_YUV420P;
    frame->width = SCENE_CANVAS_WIDTH;
    frame->height = SCENE_CANVAS_HEIGHT;
    CHECK(av_frame_get_buffer(frame, 0) == 0);
    RUN(the_order_the_gaps_and_the_end_are_judged);
    RUN(a_mask_that_leaks_or_lingers_is_found);
    RUN(a_wrong_colour_a_torn_frame_and_a_wrong_tag_are_found);
    av_frame_free(&frame);
    return 0;
}
