/* Decides what becomes of each frame, so that every kind of encoder keeps to the budget and a still picture rests.
 */
#include "encode/steering.h"

#include "os/os.h"

/* Longer than the pauses between the pictures of an animation. */
#define REST_AFTER_NS (250 * NS_PER_MS)
/* At rest a frame is encoded this often, so that none lasts long enough to look like a stall. */
#define RESTING_FRAME_NS (500 * NS_PER_MS)

/* With a long keyframe interval, a busy moment must not blur all the rest of it. */
#define LONGEST_BLUR_S 2.0

/* The change of quantiser that is worth a keyframe before its time. */
enum { WORTHWHILE_QP = 3 };

static int keyframe_bonus(const steering *s)
{
    return s->kind == STEER_QP_EACH_FRAME ? X264_KEYFRAME_BONUS_QP : 0;
}

void steering_start(steering *s, steering_kind kind, const video_config *config)
{
    steering_forget(s);
    *s = (steering){.kind = kind};
    budget_start(&s->budget, config);
    s->aim = (codec_aim){.qp = budget_moving_qp(&s->budget, keyframe_bonus(s)), .fps = config->fps};
}

void steering_forget(steering *s)
{
    stillness_forget(&s->stillness);
}

/* Opening a GPU's encoder takes a tenth of a second, so the pace must be well off. */
static frame_fate plan_by_pace(steering *s, bool keyframe)
{
    uint32_t pace = budget_pace(&s->budget);
    bool faster = 4 * pace > 5 * s->aim.fps;
    bool slower = 5 * pace < 4 * s->aim.fps;
    if (keyframe ? faster || slower : faster && budget_is_overdrawn(&s->budget)) {
        s->aim.fps = pace;
        return FRAME_REOPENS;
    }
    return FRAME_ENCODED;
}

static frame_fate plan_motion(steering *s, bool keyframe)
{
    int qp = budget_moving_qp(&s->budget, keyframe_bonus(s));
    bool is_blurred = qp + WORTHWHILE_QP <= s->aim.qp && budget_since_keyframe_s(&s->budget) >= LONGEST_BLUR_S;
    s->sharpened = false;
    if (s->kind == STEER_QP_EACH_FRAME) {
        s->aim.qp = qp;
    } else if (keyframe ? qp != s->aim.qp : is_blurred) {
        s->aim.qp = qp;
        return FRAME_REOPENS;
    }
    return FRAME_ENCODED;
}

/* x264 too is opened again, because it takes a keyframe's quantiser from the last few dozen frames. */
static frame_fate plan_rest(steering *s, int64_t time_ns, bool keyframe)
{
    int qp = budget_still_qp(&s->budget) + keyframe_bonus(s);
    bool is_blurred = !s->sharpened && qp + WORTHWHILE_QP <= s->aim.qp;
    /* One step finer may not fit after all, and the picture would pulse between the two. */
    bool is_off = !s->sharpened || qp > s->aim.qp || qp < s->aim.qp - 1;
    if (keyframe ? is_off : is_blurred && budget_has_room_for_a_keyframe(&s->budget)) {
        s->aim.qp = qp;
        s->sharpened = true;
        return FRAME_REOPENS;
    }
    return keyframe || time_ns - s->sent_ns >= RESTING_FRAME_NS ? FRAME_ENCODED : FRAME_LEFT_OUT;
}

frame_fate steering_plan(steering *s, const picture *frame, int64_t time_ns, bool keyframe)
{
    /* An encoder that counts frames would starve the keyframes of a picture that is given so few. */
    s->at_rest = s->kind != STEER_PACE && stillness_look(&s->stillness, frame, time_ns) >= REST_AFTER_NS;
    budget_advance(&s->budget, time_ns, s->at_rest);
    frame_fate fate = s->kind == STEER_PACE ? plan_by_pace(s, keyframe)
                      : s->at_rest          ? plan_rest(s, time_ns, keyframe)
                                            : plan_motion(s, keyframe);
    if (fate != FRAME_LEFT_OUT) {
        s->sent_ns = time_ns;
    }
    return fate;
}

/* The quantiser at which to make the packet again, or 0 to keep it. */
static int second_try_qp(const steering *s, const codec_packet *packet)
{
    const budget *b = &s->budget;
    int qp = s->at_rest ? budget_still_qp(b) : budget_moving_qp(b, 0);
    if (budget_is_excessive(b, packet->size, s->at_rest) && s->aim.qp < BUDGET_COARSEST_QP) {
        return qp > s->aim.qp ? qp : s->aim.qp + 1;
    }
    bool too_fine = !s->at_rest && !packet->keyframe && qp >= s->aim.qp + WORTHWHILE_QP;
    return too_fine && budget_will_be_overdrawn(b, packet->size, s->aim.qp) ? qp : 0;
}

bool steering_accepts(steering *s, const codec_packet *packet)
{
    budget_learn(&s->budget, packet->size, packet->qp ? packet->qp : s->aim.qp, packet->keyframe);
    int qp = s->kind == STEER_QP_AT_OPENING ? second_try_qp(s, packet) : 0;
    if (qp) {
        s->aim.qp = qp;
        return false;
    }
    budget_spend(&s->budget, packet->size, packet->keyframe);
    return true;
}
