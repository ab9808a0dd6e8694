/* Rate control by the clock: a leaky bucket, and a model of what a picture takes at each quantiser. */
#include "encode/budget.h"

#include "os/os.h"

#include <math.h>

/* How many steps of QP halve the bits, as measured on games. */
#define MOTION_HALVING_QP 5.5
#define KEYFRAME_HALVING_QP 9.0

/* How soon the cost of past motion is forgotten. */
#define MEMORY_S 1.5
/* The debt that is aimed at. With none, what a quiet moment leaves unspent would be lost. */
#define USUAL_DEBT_S 0.15
/* Debt beyond that is paid back over this long. */
#define REPAYMENT_S 2.5
#define MOST_DEBT_S 1.0
#define LARGEST_KEYFRAME_S 0.6
/* Of the bitrate, for a still picture. Keyframes more often than each second take more, or they would blur it. */
#define STILL_SHARE 0.36
#define MOST_STILL_SHARE 0.8

/* Finer than these, nobody sees a difference. OpenH264 goes no finer than the last. */
enum { FINEST_STILL_QP = 20, FINEST_MOVING_QP = 16, FINEST_QP = 12 };

static double seconds_of(int64_t ns)
{
    return (double)ns / NS_PER_SECOND;
}

static double clamp(double value, double least, double most)
{
    return fmin(fmax(value, least), most);
}

static double keyframe_s_at(const budget *b, int qp)
{
    return b->keyframe_cost * exp2(-qp / KEYFRAME_HALVING_QP);
}

static double motion_share_at(const budget *b, int qp)
{
    return b->motion_cost / b->motion_s * exp2(-qp / MOTION_HALVING_QP);
}

double budget_since_keyframe_s(const budget *b)
{
    return seconds_of(b->now_ns - b->keyframe_ns);
}

void budget_start(budget *b, const video_config *config)
{
    /* Until there are packets to learn from: a 3D game at a middling quantiser. */
    const double qp = 26, keyframe_bytes_a_pixel = 0.06, other_bytes_a_pixel = 0.007, weight_s = 0.03;
    double bytes_per_second = config->bitrate_kbps * 1000.0 / 8;
    double pixels = (double)config->width * config->height / bytes_per_second;
    *b = (budget){.bytes_per_second = bytes_per_second,
                  .keyframe_interval_s = config->keyframe_ms / 1000.0,
                  .fastest_frame_s = 1.0 / config->fps,
                  .frame_s = 1.0 / config->fps,
                  .keyframe_cost = pixels * keyframe_bytes_a_pixel * exp2(qp / KEYFRAME_HALVING_QP),
                  .motion_cost =
                      pixels * other_bytes_a_pixel * config->fps * exp2(qp / MOTION_HALVING_QP) * weight_s,
                  .motion_s = weight_s};
}

void budget_advance(budget *b, int64_t time_ns, bool at_rest)
{
    double passed_s = b->now_ns ? seconds_of(time_ns - b->now_ns) : b->frame_s;
    b->now_ns = time_ns;
    b->debt_s = fmax(b->debt_s - passed_s, 0);
    /* One stall is not a slow game. */
    passed_s = fmin(passed_s, 4 * b->frame_s);
    b->frame_s += (passed_s - b->frame_s) / 8;
    if (!at_rest) {
        double kept = exp(-passed_s / MEMORY_S);
        b->motion_cost *= kept;
        b->motion_s = b->motion_s * kept + passed_s;
    }
}

void budget_learn(budget *b, size_t bytes, int qp, bool keyframe)
{
    double size_s = (double)bytes / b->bytes_per_second;
    /* A frame that takes more than a keyframe would is a new scene, and the best guess at its keyframes. */
    if (keyframe || size_s > keyframe_s_at(b, qp)) {
        b->keyframe_cost = size_s * exp2(qp / KEYFRAME_HALVING_QP);
    }
    if (!keyframe) {
        b->motion_cost += size_s * exp2(qp / MOTION_HALVING_QP);
    }
}

void budget_spend(budget *b, size_t bytes, bool keyframe)
{
    double size_s = (double)bytes / b->bytes_per_second;
    b->debt_s += size_s;
    if (keyframe) {
        b->keyframe_s = size_s;
        b->keyframe_ns = b->now_ns;
    }
}

/* The share of the bitrate to spend now. A keyframe's debt is no reason to save: the frames after it were planned
 * to pay it back. */
static double share_to_spend(const budget *b)
{
    double planned_s = b->keyframe_s * fmax(1 - budget_since_keyframe_s(b) / fmin(b->keyframe_interval_s, 1), 0);
    return clamp(1 - (b->debt_s - planned_s - USUAL_DEBT_S) / REPAYMENT_S, 0.5, 1.2);
}

int budget_moving_qp(const budget *b, int keyframe_bonus)
{
    double share = share_to_spend(b);
    double between_keyframes_s = fmax(b->keyframe_interval_s, b->frame_s);
    /* The frames of a slow game are looked at for longer. */
    int qp = (int)fmax(round(FINEST_MOVING_QP - 3 * log2(fmax(b->frame_s / b->fastest_frame_s, 1))), FINEST_QP);
    for (; qp < BUDGET_COARSEST_QP; qp++) {
        double keyframe_s = keyframe_s_at(b, qp - keyframe_bonus);
        if (keyframe_s <= LARGEST_KEYFRAME_S &&
            motion_share_at(b, qp) + keyframe_s / between_keyframes_s <= share) {
            break;
        }
    }
    return qp;
}

static double still_keyframe_s(const budget *b)
{
    double interval_s = fmax(b->keyframe_interval_s, b->frame_s);
    return fmin(STILL_SHARE * fmax(interval_s, 1), fmin(MOST_STILL_SHARE * interval_s, LARGEST_KEYFRAME_S));
}

int budget_still_qp(const budget *b)
{
    int qp = FINEST_STILL_QP;
    while (qp < BUDGET_COARSEST_QP && keyframe_s_at(b, qp) > still_keyframe_s(b)) {
        qp++;
    }
    return qp;
}

uint32_t budget_pace(const budget *b)
{
    return (uint32_t)round(1 / clamp(b->frame_s, b->fastest_frame_s, 1));
}

bool budget_is_excessive(const budget *b, size_t bytes, bool at_rest)
{
    return (double)bytes / b->bytes_per_second >
           (at_rest ? 2 * still_keyframe_s(b) : fmax(1.2 * LARGEST_KEYFRAME_S, 2 * b->frame_s));
}

bool budget_is_overdrawn(const budget *b)
{
    return b->debt_s > MOST_DEBT_S;
}

bool budget_will_be_overdrawn(const budget *b, size_t bytes, int qp)
{
    double left_s = clamp(b->keyframe_interval_s - budget_since_keyframe_s(b), 0, 1);
    return b->debt_s + (double)bytes / b->bytes_per_second + (motion_share_at(b, qp) - 1) * left_s > MOST_DEBT_S;
}

bool budget_has_room_for_a_keyframe(const budget *b)
{
    return b->debt_s + still_keyframe_s(b) < MOST_DEBT_S * 0.75;
}
