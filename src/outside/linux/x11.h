/* A connection to the X server. Requests are spelt out as words, so that libxcb alone is needed: every X11 machine
 * has that, and many lack the libraries of its extensions. It is opened at run time. */
#ifndef CRASHCAM_OUTSIDE_LINUX_X11_H
#define CRASHCAM_OUTSIDE_LINUX_X11_H

#include "os/text.h"

#include <stdint.h>

typedef enum x11_extension {
    X11_CORE,
    X11_COMPOSITE,
    X11_DAMAGE,
    X11_RESOURCE,
    X11_SHM,
    X11_EXTENSIONS
} x11_extension;

/* A request's extension, its opcode and, for one of the core's, its second byte. */
#define X11_REQUEST(extension, opcode, detail) ((extension) << 16 | (detail) << 8 | (opcode))

typedef enum x11_request {
    X11_CHANGE_ATTRIBUTES = X11_REQUEST(X11_CORE, 2, 0),
    X11_GET_ATTRIBUTES = X11_REQUEST(X11_CORE, 3, 0),
    X11_GET_GEOMETRY = X11_REQUEST(X11_CORE, 14, 0),
    X11_QUERY_TREE = X11_REQUEST(X11_CORE, 15, 0),
    X11_INTERN_ATOM = X11_REQUEST(X11_CORE, 16, 0),
    X11_GET_PROPERTY = X11_REQUEST(X11_CORE, 20, 0),
    X11_SEND_EVENT = X11_REQUEST(X11_CORE, 25, 0),
    X11_FREE_PIXMAP = X11_REQUEST(X11_CORE, 54, 0),
    X11_GET_IMAGE = X11_REQUEST(X11_CORE, 73, 2),
    X11_QUERY_EXTENSION = X11_REQUEST(X11_CORE, 98, 0),
    X11_COMPOSITE_VERSION = X11_REQUEST(X11_COMPOSITE, 0, 0),
    X11_REDIRECT = X11_REQUEST(X11_COMPOSITE, 1, 0),
    X11_UNREDIRECT = X11_REQUEST(X11_COMPOSITE, 3, 0),
    X11_NAME_PIXMAP = X11_REQUEST(X11_COMPOSITE, 6, 0),
    X11_DAMAGE_VERSION = X11_REQUEST(X11_DAMAGE, 0, 0),
    X11_DAMAGE_CREATE = X11_REQUEST(X11_DAMAGE, 1, 0),
    X11_DAMAGE_DESTROY = X11_REQUEST(X11_DAMAGE, 2, 0),
    X11_DAMAGE_SUBTRACT = X11_REQUEST(X11_DAMAGE, 3, 0),
    X11_QUERY_CLIENT_IDS = X11_REQUEST(X11_RESOURCE, 4, 0),
    X11_SHM_DETACH = X11_REQUEST(X11_SHM, 2, 0),
    X11_SHM_GET_IMAGE = X11_REQUEST(X11_SHM, 4, 0),
    X11_SHM_ATTACH_FD = X11_REQUEST(X11_SHM, 6, 0)
} x11_request;

enum { X11_EVENT_MASK = 1 << 11, X11_HEAD_BYTES = 32 }; /* a reply's data follows its head */

typedef struct x11 {
    void *connection;
    uint32_t root;
    uint8_t opcodes[X11_EXTENSIONS]; /* 0: the server lacks it */
    uint8_t damage_event;
} x11;

/* Fails unless the server has all the extensions but X11_SHM. Call x11_close whatever the result. */
bool x11_open(x11 *x, problem *why);
void x11_close(x11 *x);
bool x11_is_broken(const x11 *x);
uint32_t x11_new_id(const x11 *x);

/* Queues a request that has no reply, and returns its sequence number. An error comes as an event. */
uint32_t x11_send(const x11 *x, x11_request request, const uint32_t *words, size_t count);
/* The reply, to free(); null for an error. */
uint8_t *x11_ask(const x11 *x, x11_request request, const uint32_t *words, size_t count);
/* The same, for a request that is only a name of up to 32 bytes. */
uint8_t *x11_ask_by_name(const x11 *x, x11_request request, const char *name);
/* Sends a copy of the descriptor with the next request. */
bool x11_pass_descriptor(const x11 *x, int descriptor);

#define X11_WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

/* Sends what is queued, and gives an event to free(), or null. Never waits. The word after its head is the number
 * of the last request of ours that the server had handled. */
uint8_t *x11_next_event(const x11 *x);

/* Fields of a reply or an event; 0 for a null one. */
uint32_t x11_word(const uint8_t *message, size_t offset);
uint16_t x11_half(const uint8_t *message, size_t offset);
/* Two halves as one word of a request. */
uint32_t x11_pair(uint32_t first, uint32_t second);

#endif
