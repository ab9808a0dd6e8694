/* Rate control by the clock: what has been spent of the bitrate, what pictures have cost lately, and so which
 * H.264 quantiser (QP) can be afforded. It is arithmetic only, and knows no encoder. */
#ifndef CRASHCAM_ENCODE_BUDGET_H
#define CRASHCAM_ENCODE_BUDGET_H

#include "encode/video.h"

#define BUDGET_COARSEST_QP 51

/* Bits are counted in seconds of the bitrate. A cost is what something would take at QP 0. */
typedef struct budget {
    double bytes_per_second, keyframe_interval_s, fastest_frame_s;
    int64_t now_ns, keyframe_ns;
    double frame_s;    /* the game's time between frames, smoothed */
    double debt_s;     /* spent, and not yet earned back by the passing of time */
    double keyframe_s; /* what the last keyframe took */
    double keyframe_cost;
    double motion_cost, motion_s; /* of the other frames and of their time: sums in which the past fades */
} budget;

void budget_start(budget *b, const video_config *config);
/* For every frame of the game, encoded or not. Time at rest says nothing of what motion costs. */
void budget_advance(budget *b, int64_t time_ns, bool at_rest);
/* For every packet, and then for those that are kept. */
void budget_learn(budget *b, size_t bytes, int qp, bool keyframe);
void budget_spend(budget *b, size_t bytes, bool keyframe);

/* For a picture that moves, with keyframes `keyframe_bonus` steps finer than the rest. */
int budget_moving_qp(const budget *b, int keyframe_bonus);
/* For the keyframes of a picture that does not. */
int budget_still_qp(const budget *b);
double budget_since_keyframe_s(const budget *b);
/* The game's frames a second, from 1 to the configured rate. */
uint32_t budget_pace(const budget *b);

/* Whether one packet is more than any should be. */
bool budget_is_excessive(const budget *b, size_t bytes, bool at_rest);
bool budget_is_overdrawn(const budget *b);
/* By this packet, and more at its quantiser up to the next keyframe. */
bool budget_will_be_overdrawn(const budget *b, size_t bytes, int qp);
bool budget_has_room_for_a_keyframe(const budget *b);

#endif
