/* One HTTP POST with a streamed body. Each system has its own file behind this header. */
#ifndef CRASHCAM_SENTRY_HTTP_H
#define CRASHCAM_SENTRY_HTTP_H

#include "os/text.h"

#include <stdint.h>

#define HTTP_LOOK_EVERY_MS 50
/* A request that is stopped when all of it has left waits this long for its answer, to know whether it arrived. */
#define HTTP_LAST_WORD_MS 2000

typedef struct http_request {
    const char *url;            /* http:// or https://, in ASCII */
    const char *const *headers; /* "Name: value" in ASCII, ending with null; Content-Length is not among them */
    uint64_t body_bytes;
    /* The longest wait for a connection, for the server to take more of the body, or for its answer. */
    uint32_t silence_ms;
    void *user;
    /* Fills all of `out` from the body. False stops the request. */
    bool (*read_body)(void *user, uint64_t offset, void *out, size_t size);
    /* Called as the body goes out, and at least every HTTP_LOOK_EVERY_MS. False cuts the request off. */
    bool (*keep_going)(void *user, uint64_t sent_bytes);
} http_request;

/* The texts are cut to fit and terminated, and may hold any bytes. A header that is absent is empty. */
typedef struct http_response {
    uint32_t status;
    char retry_after[64];
    char rate_limits[2048]; /* X-Sentry-Rate-Limits */
    char body[512];
} http_response;

typedef enum http_result {
    HTTP_ANSWERED,    /* with any status, even if the server did not wait for the whole body */
    HTTP_FAILED,      /* `why` names the cause */
    HTTP_STOPPED,     /* by a callback, before the server had all of it */
    HTTP_STOPPED_LATE /* the same, but the server may have all of it */
} http_result;

/* Blocks. Checks certificates, uses the system's proxy settings, and follows no redirect. Any thread.
 * Nothing is loaded until the first call. */
http_result http_post(const http_request *request, http_response *response, problem *why);

#endif
