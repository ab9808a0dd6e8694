/* The front of every capture backend: it checks the game's structs, tells the log of a refusal, counts the
 * present, and decides what a flush or a full queue returns. A backend supplies only what its API alone can know.
 */
#ifndef CRASHCAM_CAPTURE_FRONT_H
#define CRASHCAM_CAPTURE_FRONT_H

#include "capture/courier.h"

typedef struct struct_field {
    uint16_t offset, size;
} struct_field;

/* A public struct that starts with `struct_size`. */
typedef struct struct_shape {
    uint16_t size;
    uint16_t first_size;      /* in the release that introduced it, which later ones must go on accepting */
    struct_field reserved[2]; /* these must be zero */
} struct_shape;

/* NOLINTBEGIN(bugprone-sizeof-expression): a member may be a pointer */
#define STRUCT_FIELD(type, member)                          \
    {                                                       \
        offsetof(type, member), sizeof(((type *)0)->member) \
    }
#define STRUCT_SIZES(type, first_last_member) \
    .size = sizeof(type), .first_size = offsetof(type, first_last_member) + sizeof(((type *)0)->first_last_member)
/* NOLINTEND(bugprone-sizeof-expression) */

/* What every API's picture says alike. */
typedef struct front_picture {
    sink_picture presented;
    uint32_t color_space;
} front_picture;

#define FRONT_PICTURE_OF(p)                                                                                     \
    (front_picture)                                                                                             \
    {                                                                                                           \
        {(p)->width, (p)->height, (p)->window, (p)->window_kind, (p)->mask_count, (p)->masks}, (p)->color_space \
    }

/* `backend` is the struct that starts with the capture_front. `request` starts with our copy of the game's
 * picture; the rest of it carries the call's other arguments, and whatever `judge` learns for `start`. */
typedef struct capture_api {
    const char *capture_call; /* its name, for the log */
    struct_shape options, picture;

    /* Hands over the finished frames, and may wait up to `timeout_ms` for more. CRASHCAM_ERROR_TIMEOUT while the
     * GPU has work left. May be null. A backend with a courier only tells of the courier's failures here. */
    crashcam_result (*collect)(void *backend, uint32_t timeout_ms);
    /* Fills in `picture`, or refuses it. `why` may be left alone where the result says enough. */
    crashcam_result (*judge)(void *backend, void *request, front_picture *picture, problem *why);
    /* Starts converting a due frame, or counts it as dropped. */
    crashcam_result (*start)(void *backend, void *request, const sink_frame *frame);

    /* What a flush with a timeout of 0 returns if work is left. The APIs were released with different answers. */
    crashcam_result unfinished;
    /* What the game must have forgotten if there is never room. Null if only a slow GPU can cause that. */
    const char *stuck_advice;
} capture_api;

typedef struct capture_front {
    const capture_api *api;
    crashcam *cam;
    uint32_t fork_count;
    uint64_t drops_in_a_row;
    courier *courier; /* null unless the backend starts one; it closes it too */
} capture_front;

/* The start of a create call. `out` is where the game wants the new object's pointer, and is cleared. */
crashcam_result front_read_options(const capture_api *api, const crashcam *cam, void *out, void *ours,
                                   const void *theirs);
/* Holds `cam` until front_close. Takes some milliseconds, so that the first frames need not. */
capture_front front_open(const capture_api *api, crashcam *cam);
void front_close(capture_front *front);

/* In the rest, `backend` may be null. */

/* False in a forked child. Still true after crashcam_stop, since work on the GPU must be seen to its end. */
bool front_is_ours(const void *backend);
bool front_is_active(const void *backend);

crashcam_result front_capture(void *backend, void *request, const void *their_picture);
crashcam_result front_flush(void *backend, uint32_t timeout_ms);

/* For `start`, when every flight is taken: counts the drop, and fails once that has gone on for too long. */
crashcam_result front_no_room(capture_front *front);

static inline bool front_is_minimised(const front_picture *picture)
{
    return picture->presented.width <= 1 || picture->presented.height <= 1;
}

/* Sets `why` and returns `result`, for a `judge`. */
#define FRONT_REFUSE(why, result, ...) (problem_set(why, __VA_ARGS__), result)

#endif
