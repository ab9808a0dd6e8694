/* HTTP through WinHTTP, which brings the system's certificates and proxy settings. It is used in its asynchronous
 * form, because only there may a request be closed while a call is under way. */
#include "sentry/http.h"

#include "os/windows/win32.h"

#include <stdlib.h>
#include <string.h>
#include <winhttp.h>

enum { URL_CAPACITY = 2048, HEADER_CAPACITY = 2048, PART_BYTES = 32 << 10 };

/* What WinHTTP's threads use. It may outlive http_post, so it is freed when WinHTTP lets the request go. */
typedef struct mailbox {
    HANDLE done;        /* set when the call under way has ended */
    atomic_ulong error; /* of that call */
    char buffer[PART_BYTES];
    atomic_ulong read_bytes;
} mailbox;

typedef struct connection {
    const http_request *order;
    HINTERNET session, server, request;
    mailbox *mailbox;
    uint64_t sent_bytes;
    int64_t last_word_ns; /* set when it is stopped too late: when the wait for the answer ends */
    bool stopped;
} connection;

static void free_mailbox(mailbox *box)
{
    if (box && box->done) {
        CloseHandle(box->done);
    }
    free(box);
}

static void CALLBACK on_status(HINTERNET handle, DWORD_PTR context, DWORD status, void *facts, DWORD size)
{
    (void)handle;
    mailbox *box = (mailbox *)context; /* NOLINT(performance-no-int-to-ptr): WinHTTP's type for it */
    if (status == WINHTTP_CALLBACK_STATUS_HANDLE_CLOSING) {
        free_mailbox(box);
    } else if (status & WINHTTP_CALLBACK_FLAG_ALL_COMPLETIONS) {
        bool failed = status == WINHTTP_CALLBACK_STATUS_REQUEST_ERROR;
        box->error = failed ? ((const WINHTTP_ASYNC_RESULT *)facts)->dwError : 0;
        box->read_bytes = status == WINHTTP_CALLBACK_STATUS_READ_COMPLETE ? size : 0;
        SetEvent(box->done);
    }
}

static bool attach_mailbox(connection *c)
{
    mailbox *box = calloc(1, sizeof *box);
    DWORD_PTR context = (DWORD_PTR)box;
    DWORD wanted = WINHTTP_CALLBACK_FLAG_ALL_COMPLETIONS | WINHTTP_CALLBACK_FLAG_HANDLES;
    if (!box || !(box->done = CreateEventW(NULL, FALSE, FALSE, NULL)) ||
        !WinHttpSetOption(c->request, WINHTTP_OPTION_CONTEXT_VALUE, &context, sizeof context) ||
        WinHttpSetStatusCallback(c->request, on_status, wanted, 0) == WINHTTP_INVALID_STATUS_CALLBACK) {
        free_mailbox(box);
        return false;
    }
    c->mailbox = box;
    return true;
}

static bool goes_on(connection *c)
{
    if (!c->stopped && !c->order->keep_going(c->order->user, c->sent_bytes)) {
        c->stopped = true;
        c->last_word_ns = c->sent_bytes == c->order->body_bytes ? os_now_ns() + HTTP_LAST_WORD_MS * NS_PER_MS : 0;
    }
    return !c->stopped || os_now_ns() < c->last_word_ns;
}

/* Waits for the call that was just begun. False if it failed, took too long, or was stopped. */
static bool completes(connection *c, BOOL begun)
{
    if (!begun) {
        return false;
    }
    int64_t deadline_ns = os_now_ns() + c->order->silence_ms * NS_PER_MS;
    while (WaitForSingleObject(c->mailbox->done, HTTP_LOOK_EVERY_MS) != WAIT_OBJECT_0) {
        if (!goes_on(c) || os_now_ns() > deadline_ns) {
            SetLastError(ERROR_WINHTTP_TIMEOUT);
            return false;
        }
    }
    SetLastError(c->mailbox->error);
    return c->mailbox->error == 0;
}

static bool open_request(connection *c, const http_request *request)
{
    wchar_t url[URL_CAPACITY];
    wchar_t host[256];
    URL_COMPONENTS parts = {.dwStructSize = sizeof parts,
                            .lpszHostName = host,
                            .dwHostNameLength = COUNT_OF(host),
                            .dwUrlPathLength = (DWORD)-1};
    if (!win_widen(request->url, url, COUNT_OF(url)) || !WinHttpCrackUrl(url, 0, 0, &parts)) {
        return false;
    }
    int wait_ms = (int)request->silence_ms;
    c->session = WinHttpOpen(NULL, WINHTTP_ACCESS_TYPE_AUTOMATIC_PROXY, NULL, NULL, WINHTTP_FLAG_ASYNC);
    if (!c->session || !WinHttpSetTimeouts(c->session, wait_ms, wait_ms, wait_ms, wait_ms)) {
        return false;
    }
    c->server = WinHttpConnect(c->session, host, parts.nPort, 0);
    if (!c->server) {
        return false;
    }
    c->request = WinHttpOpenRequest(c->server, L"POST", parts.lpszUrlPath, NULL, NULL, NULL,
                                    parts.nScheme == INTERNET_SCHEME_HTTPS ? WINHTTP_FLAG_SECURE : 0);
    /* Without the third, a server could ask for the player's Windows credentials. */
    DWORD unwanted = WINHTTP_DISABLE_REDIRECTS | WINHTTP_DISABLE_COOKIES | WINHTTP_DISABLE_AUTHENTICATION;
    DWORD answer_ms = request->silence_ms;
    return c->request && attach_mailbox(c) &&
           WinHttpSetOption(c->request, WINHTTP_OPTION_DISABLE_FEATURE, &unwanted, sizeof unwanted) &&
           WinHttpSetOption(c->request, WINHTTP_OPTION_RECEIVE_RESPONSE_TIMEOUT, &answer_ms, sizeof answer_ms);
}

static bool send_headers(connection *c, const http_request *request)
{
    for (const char *const *header = request->headers; *header; header++) {
        wchar_t wide[HEADER_CAPACITY];
        if (!win_widen(*header, wide, COUNT_OF(wide)) ||
            !WinHttpAddRequestHeaders(c->request, wide, (DWORD)-1,
                                      WINHTTP_ADDREQ_FLAG_ADD | WINHTTP_ADDREQ_FLAG_REPLACE)) {
            return false;
        }
    }
    if (request->body_bytes > MAXDWORD) {
        return os_fail(OS_FAIL_FILE_TOO_BIG);
    }
    return completes(
        c, WinHttpSendRequest(c->request, NULL, 0, NULL, 0, (DWORD)request->body_bytes, (DWORD_PTR)c->mailbox));
}

static bool send_body(connection *c, const http_request *request)
{
    char *part = c->mailbox->buffer;
    while (goes_on(c) && c->sent_bytes < request->body_bytes) {
        uint64_t left = request->body_bytes - c->sent_bytes;
        DWORD size = left < PART_BYTES ? (DWORD)left : PART_BYTES;
        c->stopped = !request->read_body(request->user, c->sent_bytes, part, size);
        if (c->stopped) {
            return false;
        }
        /* Counted first: once WinHTTP has the last part, the server may get it whatever we do. */
        c->sent_bytes += size;
        if (!completes(c, WinHttpWriteData(c->request, part, size, NULL))) {
            return false;
        }
    }
    return c->sent_bytes == request->body_bytes;
}

/* A header that comes several times becomes a comma list. */
static void read_header(HINTERNET handle, const wchar_t *name, char *out, size_t out_size)
{
    wchar_t wide[4 * HEADER_CAPACITY];
    char value[3 * COUNT_OF(wide)];
    DWORD index = 0;
    DWORD size = sizeof wide;
    for (; WinHttpQueryHeaders(handle, WINHTTP_QUERY_CUSTOM, name, wide, &size, &index); size = sizeof wide) {
        size_t used = strlen(out);
        win_narrow(wide, value, sizeof value);
        text_format(out + used, out_size - used, "%s%s", used ? "," : "", value);
    }
}

static bool read_answer(connection *c, http_response *response)
{
    HINTERNET handle = c->request;
    DWORD status = 0;
    DWORD size = sizeof status;
    if (!completes(c, WinHttpReceiveResponse(handle, NULL)) ||
        !WinHttpQueryHeaders(handle, WINHTTP_QUERY_STATUS_CODE | WINHTTP_QUERY_FLAG_NUMBER, NULL, &status, &size,
                             NULL)) {
        return false;
    }
    response->status = status;
    read_header(handle, L"Retry-After", response->retry_after, sizeof response->retry_after);
    read_header(handle, L"X-Sentry-Rate-Limits", response->rate_limits, sizeof response->rate_limits);
    /* One read, so that a server that drips its answer cannot hold us. */
    if (completes(c, WinHttpReadData(handle, c->mailbox->buffer, sizeof response->body - 1, NULL))) {
        memcpy(response->body, c->mailbox->buffer, c->mailbox->read_bytes);
    }
    return true;
}

/* The system's own table of messages lacks WinHTTP's. */
static void explain(DWORD error, const http_request *request, problem *why)
{
    static const struct {
        DWORD error;
        const char *text;
    } causes[] = {{ERROR_WINHTTP_NAME_NOT_RESOLVED, "the server's name could not be resolved"},
                  {ERROR_WINHTTP_CANNOT_CONNECT, "could not connect to the server"},
                  {ERROR_WINHTTP_CONNECTION_ERROR, "the connection was broken"},
                  {ERROR_WINHTTP_INVALID_SERVER_RESPONSE, "the server's answer is not HTTP"},
                  {ERROR_WINHTTP_INVALID_URL, "the address is not valid"},
                  {ERROR_WINHTTP_SECURE_FAILURE, "the server's certificate could not be verified"},
                  {ERROR_WINHTTP_SECURE_CHANNEL_ERROR, "no secure connection could be agreed"}};
    os_error_text((int)error, why->text, sizeof why->text);
    if (error == ERROR_WINHTTP_TIMEOUT) {
        problem_set(why, "the server was silent for %g s", request->silence_ms / 1000.0);
    }
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        if (causes[i].error == error) {
            problem_set(why, "%s", causes[i].text);
        }
    }
}

static bool exchange(connection *c, const http_request *request, http_response *response)
{
    if (!open_request(c, request) || !send_headers(c, request)) {
        return false;
    }
    bool sent = send_body(c, request);
    DWORD error = GetLastError();
    if (!sent && (c->stopped || error == ERROR_WINHTTP_TIMEOUT)) {
        return false;
    }
    /* A server that refuses a body may answer and hang up before it has all gone out. */
    if (read_answer(c, response)) {
        return true;
    }
    if (!sent) {
        SetLastError(error);
    }
    return false;
}

http_result http_post(const http_request *request, http_response *response, problem *why)
{
    *response = (http_response){0};
    connection c = {.order = request};
    http_result result = exchange(&c, request, response) ? HTTP_ANSWERED
                         : !c.stopped                    ? HTTP_FAILED
                         : c.last_word_ns                ? HTTP_STOPPED_LATE
                                                         : HTTP_STOPPED;
    if (result == HTTP_FAILED && why) {
        explain(GetLastError(), request, why);
    }
    const HINTERNET handles[] = {c.request, c.server, c.session};
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        if (handles[i]) {
            WinHttpCloseHandle(handles[i]);
        }
    }
    return result;
}
