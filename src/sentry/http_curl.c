/* HTTP through libcurl, opened at run time: a recorder with nothing to send does not pay for its thirty
 * libraries, and one on a machine without it still records. */
#include "sentry/http.h"

#include "os/os.h"
#include "os/socket.h"

#include <ctype.h>
#include <curl/curl.h>
#include <stdio.h>
#include <string.h>

static const char *const library_names[] = {
#ifdef __APPLE__
    "libcurl.4.dylib",
#else
    "libcurl.so.4",
    "libcurl-gnutls.so.4",
    "libcurl-nss.so.4",
#endif
};

typedef struct libcurl {
    CURLcode (*global_init)(long flags);
    CURL *(*easy_init)(void);
    CURLcode (*set)(CURL *handle, CURLoption option, ...);
    CURLcode (*get)(CURL *handle, CURLINFO info, ...);
    void (*cleanup)(CURL *handle);
    const char *(*describe)(CURLcode code);
    struct curl_slist *(*list_append)(struct curl_slist *list, const char *text);
    void (*list_free)(struct curl_slist *list);
    CURLM *(*multi_init)(void);
    CURLMcode (*multi_add)(CURLM *multi, CURL *handle);
    CURLMcode (*multi_perform)(CURLM *multi, int *running);
    CURLMcode (*multi_wait)(CURLM *multi, struct curl_waitfd *extra, unsigned count, int timeout_ms, int *ready);
    CURLMsg *(*multi_result)(CURLM *multi, int *left);
    CURLMcode (*multi_remove)(CURLM *multi, CURL *handle);
    CURLMcode (*multi_cleanup)(CURLM *multi);
} libcurl;

static libcurl curl;

static bool find_functions(void *library)
{
    const struct {
        const char *name;
        void *target;
    } functions[] = {
        {"curl_global_init", &curl.global_init},
        {"curl_easy_init", &curl.easy_init},
        {"curl_easy_setopt", &curl.set},
        {"curl_easy_getinfo", &curl.get},
        {"curl_easy_cleanup", &curl.cleanup},
        {"curl_easy_strerror", &curl.describe},
        {"curl_slist_append", &curl.list_append},
        {"curl_slist_free_all", &curl.list_free},
        {"curl_multi_init", &curl.multi_init},
        {"curl_multi_add_handle", &curl.multi_add},
        {"curl_multi_perform", &curl.multi_perform},
        {"curl_multi_wait", &curl.multi_wait},
        {"curl_multi_info_read", &curl.multi_result},
        {"curl_multi_remove_handle", &curl.multi_remove},
        {"curl_multi_cleanup", &curl.multi_cleanup},
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void (*function)(void) = os_library_function(library, functions[i].name);
        if (!function) {
            return false;
        }
        memcpy(functions[i].target, &function, sizeof function);
    }
    return true;
}

/* Never unloaded: TLS libraries leave exit handlers behind. */
static bool load(void)
{
    static atomic_flag busy = ATOMIC_FLAG_INIT;
    static bool loaded;
    while (atomic_flag_test_and_set(&busy)) {
        os_sleep_ms(1);
    }
    for (size_t i = 0; !loaded && i < COUNT_OF(library_names); i++) {
        void *library = os_library_open(library_names[i]);
        loaded = library && find_functions(library) && curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    }
    bool usable = loaded;
    atomic_flag_clear(&busy);
    return usable;
}

typedef struct transfer {
    const http_request *request;
    http_response *response;
    uint64_t offset;
    uint64_t sent_bytes;
    int64_t last_sign_ns;
    size_t answer_bytes;
    int64_t last_word_ns; /* set when it is stopped too late: when the wait for the answer ends */
    bool stopped, silent;
    int sockets[4]; /* libcurl tries several addresses at once */
    size_t socket_count;
    char error[CURL_ERROR_SIZE];
} transfer;

static size_t on_read(char *out, size_t one, size_t size, void *user)
{
    transfer *t = user;
    uint64_t left = t->request->body_bytes - t->offset;
    size_t step = left < one * size ? (size_t)left : one * size;
    if (!t->request->read_body(t->request->user, t->offset, out, step)) {
        t->stopped = true;
        return CURL_READFUNC_ABORT;
    }
    t->offset += step;
    return step;
}

/* For a proxy that asks for a password after the body has begun. */
static int on_seek(void *user, curl_off_t offset, int origin)
{
    transfer *t = user;
    if (origin != SEEK_SET || offset < 0 || (uint64_t)offset > t->request->body_bytes) {
        return CURL_SEEKFUNC_CANTSEEK;
    }
    t->offset = (uint64_t)offset;
    return CURL_SEEKFUNC_OK;
}

static int on_socket(void *user, curl_socket_t descriptor, curlsocktype purpose)
{
    (void)purpose;
    transfer *t = user;
    os_socket_make_abortable(descriptor);
    if (t->socket_count < COUNT_OF(t->sockets)) {
        t->sockets[t->socket_count++] = descriptor;
    }
    return CURL_SOCKOPT_OK;
}

static int on_close(void *user, curl_socket_t descriptor)
{
    transfer *t = user;
    for (size_t i = 0; i < t->socket_count; i++) {
        if (t->sockets[i] == descriptor) {
            t->sockets[i] = t->sockets[--t->socket_count];
        }
    }
    return !os_socket_close(descriptor);
}

static bool all_has_left(const transfer *t)
{
    bool left = t->sent_bytes >= t->request->body_bytes;
    for (size_t i = 0; left && i < t->socket_count; i++) {
        left = !os_socket_has_unsent(t->sockets[i]);
    }
    return left;
}

static bool goes_on(transfer *t)
{
    int64_t now_ns = os_now_ns();
    if (!t->stopped && !t->request->keep_going(t->request->user, t->sent_bytes)) {
        t->stopped = true;
        t->last_word_ns = all_has_left(t) ? now_ns + HTTP_LAST_WORD_MS * NS_PER_MS : 0;
    }
    t->silent = now_ns - t->last_sign_ns > t->request->silence_ms * NS_PER_MS;
    return !t->silent && (!t->stopped || now_ns < t->last_word_ns);
}

/* Only the upload counts as a sign of life, so a server that drips its answer cannot hold us for ever. */
static int on_progress(void *user, curl_off_t to_receive, curl_off_t received, curl_off_t to_send, curl_off_t sent)
{
    (void)to_receive;
    (void)received;
    (void)to_send;
    transfer *t = user;
    if ((uint64_t)sent != t->sent_bytes) {
        t->sent_bytes = (uint64_t)sent;
        t->last_sign_ns = os_now_ns();
    }
    return !goes_on(t);
}

/* If the line is the header `name` (in lower case, with its colon), adds its value to a comma list. */
static void keep_header(const char *line, size_t length, const char *name, char *out, size_t size)
{
    size_t at = 0;
    for (; name[at]; at++) {
        if (at == length || tolower((unsigned char)line[at]) != name[at]) {
            return;
        }
    }
    while (length > at && isspace((unsigned char)line[length - 1])) {
        length--;
    }
    size_t used = strlen(out);
    text_format(out + used, size - used, "%s%.*s", used ? "," : "", (int)(length - at), line + at);
}

static size_t on_header(char *line, size_t one, size_t size, void *user)
{
    http_response *r = ((transfer *)user)->response;
    keep_header(line, one * size, "retry-after:", r->retry_after, sizeof r->retry_after);
    keep_header(line, one * size, "x-sentry-rate-limits:", r->rate_limits, sizeof r->rate_limits);
    return one * size;
}

/* Taking less than is offered ends the transfer, which is right: the status is known by then. */
static size_t on_answer(char *data, size_t one, size_t size, void *user)
{
    transfer *t = user;
    size_t room = sizeof t->response->body - 1 - t->answer_bytes;
    size_t step = one * size < room ? one * size : room;
    memcpy(t->response->body + t->answer_bytes, data, step);
    t->answer_bytes += step;
    return step;
}

/* libcurl reads the proxy variables by itself, but leaves these to its caller. */
static void trust_named_authorities(CURL *handle)
{
    char path[OS_PATH_SIZE];
    if (os_get_environment("SSL_CERT_FILE", path, sizeof path)) {
        curl.set(handle, CURLOPT_CAINFO, path);
    }
    if (os_get_environment("SSL_CERT_DIR", path, sizeof path)) {
        curl.set(handle, CURLOPT_CAPATH, path);
    }
}

static void configure(CURL *handle, transfer *t, struct curl_slist *headers)
{
    curl.set(handle, CURLOPT_URL, t->request->url);
    curl.set(handle, CURLOPT_POST, 1L);
    curl.set(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)t->request->body_bytes);
    curl.set(handle, CURLOPT_HTTPHEADER, headers);
    curl.set(handle, CURLOPT_ERRORBUFFER, t->error);
    curl.set(handle, CURLOPT_NOSIGNAL, 1L);
    curl.set(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    curl.set(handle, CURLOPT_CONNECTTIMEOUT_MS, (long)t->request->silence_ms);
    curl.set(handle, CURLOPT_READFUNCTION, on_read);
    curl.set(handle, CURLOPT_READDATA, t);
    curl.set(handle, CURLOPT_SEEKFUNCTION, on_seek);
    curl.set(handle, CURLOPT_SEEKDATA, t);
    curl.set(handle, CURLOPT_HEADERFUNCTION, on_header);
    curl.set(handle, CURLOPT_HEADERDATA, t);
    curl.set(handle, CURLOPT_WRITEFUNCTION, on_answer);
    curl.set(handle, CURLOPT_WRITEDATA, t);
    curl.set(handle, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl.set(handle, CURLOPT_XFERINFODATA, t);
    curl.set(handle, CURLOPT_NOPROGRESS, 0L);
    curl.set(handle, CURLOPT_SOCKOPTFUNCTION, on_socket);
    curl.set(handle, CURLOPT_SOCKOPTDATA, t);
    curl.set(handle, CURLOPT_CLOSESOCKETFUNCTION, on_close);
    curl.set(handle, CURLOPT_CLOSESOCKETDATA, t);
    /* HTTP/2 has buffers of its own, so we could not tell how much has left. */
    curl.set(handle, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    trust_named_authorities(handle);
}

/* curl_easy_perform would look at keep_going only once a second while the server takes nothing. */
static CURLcode drive(CURLM *multi, transfer *t)
{
    int running = 0;
    while (goes_on(t) && curl.multi_perform(multi, &running) == CURLM_OK && running) {
        int ready = 0;
        curl.multi_wait(multi, NULL, 0, HTTP_LOOK_EVERY_MS, &ready);
        if (!ready) {
            /* With no socket to wait for, it has returned at once. */
            os_sleep_ms(1);
        }
    }
    const CURLMsg *result = curl.multi_result(multi, &running);
    return result ? result->data.result : CURLE_ABORTED_BY_CALLBACK;
}

static http_result perform(CURLM *multi, CURL *handle, transfer *t, problem *why)
{
    CURLcode code = drive(multi, t);
    long status = 0;
    curl.get(handle, CURLINFO_RESPONSE_CODE, &status);
    /* A final status is the server's verdict, whatever became of the connection after it. */
    if (status >= 200) {
        t->response->status = (uint32_t)status;
        return HTTP_ANSWERED;
    }
    if (t->stopped) {
        return t->last_word_ns ? HTTP_STOPPED_LATE : HTTP_STOPPED;
    }
    if (t->silent) {
        problem_set(why, "the server was silent for %g s", t->request->silence_ms / 1000.0);
    } else {
        problem_set(why, "%s", t->error[0] ? t->error : curl.describe(code));
    }
    return HTTP_FAILED;
}

static struct curl_slist *list_headers(const char *const *headers)
{
    struct curl_slist *list = curl.list_append(NULL, *headers++);
    for (; list && *headers; headers++) {
        if (!curl.list_append(list, *headers)) {
            curl.list_free(list);
            return NULL;
        }
    }
    return list;
}

http_result http_post(const http_request *request, http_response *response, problem *why)
{
    *response = (http_response){0};
    if (!load()) {
        problem_set(why, "libcurl (%s) is not installed, or cannot be loaded", library_names[0]);
        return HTTP_FAILED;
    }
    transfer t = {.request = request, .response = response, .last_sign_ns = os_now_ns()};
    struct curl_slist *headers = list_headers(request->headers);
    CURL *handle = curl.easy_init();
    CURLM *multi = curl.multi_init();
    http_result result = HTTP_FAILED;
    if (handle && headers && multi && curl.multi_add(multi, handle) == CURLM_OK) {
        configure(handle, &t, headers);
        result = perform(multi, handle, &t, why);
        curl.multi_remove(multi, handle);
    } else {
        problem_set(why, "there is no memory for a request");
    }
    curl.cleanup(handle);
    curl.multi_cleanup(multi);
    curl.list_free(headers);
    return result;
}
