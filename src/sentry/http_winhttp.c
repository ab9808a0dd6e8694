/* HTTP through WinHTTP, which brings the system's certificates and proxy settings. */
#include "sentry/http.h"

#include "os/windows/win32.h"

#include <string.h>
#include <winhttp.h>

enum { URL_CAPACITY = 2048, HEADER_CAPACITY = 2048, PART_BYTES = 32 << 10 };

typedef struct connection {
    HINTERNET session, server, request;
} connection;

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
    c->session = WinHttpOpen(NULL, WINHTTP_ACCESS_TYPE_AUTOMATIC_PROXY, NULL, NULL, 0);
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
    return c->request &&
           WinHttpSetOption(c->request, WINHTTP_OPTION_DISABLE_FEATURE, &unwanted, sizeof unwanted) &&
           WinHttpSetOption(c->request, WINHTTP_OPTION_RECEIVE_RESPONSE_TIMEOUT, &answer_ms, sizeof answer_ms);
}

static bool send_headers(HINTERNET handle, const http_request *request)
{
    for (const char *const *header = request->headers; *header; header++) {
        wchar_t wide[HEADER_CAPACITY];
        if (!win_widen(*header, wide, COUNT_OF(wide)) ||
            !WinHttpAddRequestHeaders(handle, wide, (DWORD)-1,
                                      WINHTTP_ADDREQ_FLAG_ADD | WINHTTP_ADDREQ_FLAG_REPLACE)) {
            return false;
        }
    }
    if (request->body_bytes > MAXDWORD) {
        return os_fail(OS_FAIL_FILE_TOO_BIG);
    }
    return WinHttpSendRequest(handle, NULL, 0, NULL, 0, (DWORD)request->body_bytes, 0);
}

/* HTTP_ANSWERED here means that all of it went out. */
static http_result send_body(HINTERNET handle, const http_request *request)
{
    char part[PART_BYTES];
    DWORD sent = 0;
    for (uint64_t offset = 0; offset < request->body_bytes; offset += sent) {
        uint64_t left = request->body_bytes - offset;
        DWORD size = left < sizeof part ? (DWORD)left : sizeof part;
        if (!request->keep_going(request->user, offset) ||
            !request->read_body(request->user, offset, part, size)) {
            return HTTP_STOPPED;
        }
        if (!WinHttpWriteData(handle, part, size, &sent)) {
            return HTTP_FAILED;
        }
    }
    /* The server has it all, so its answer is worth waiting for whatever this says. */
    request->keep_going(request->user, request->body_bytes);
    return HTTP_ANSWERED;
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

static bool read_answer(HINTERNET handle, http_response *response)
{
    DWORD status = 0;
    DWORD size = sizeof status;
    if (!WinHttpReceiveResponse(handle, NULL) ||
        !WinHttpQueryHeaders(handle, WINHTTP_QUERY_STATUS_CODE | WINHTTP_QUERY_FLAG_NUMBER, NULL, &status, &size,
                             NULL)) {
        return false;
    }
    response->status = status;
    read_header(handle, L"Retry-After", response->retry_after, sizeof response->retry_after);
    read_header(handle, L"X-Sentry-Rate-Limits", response->rate_limits, sizeof response->rate_limits);
    /* Only what has come already, so that a server that drips its answer cannot hold us. */
    DWORD waiting = 0;
    if (WinHttpQueryDataAvailable(handle, &waiting) && waiting > 0) {
        DWORD room = sizeof response->body - 1;
        WinHttpReadData(handle, response->body, waiting < room ? waiting : room, &size);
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

static http_result exchange(connection *c, const http_request *request, http_response *response)
{
    if (!open_request(c, request) || !send_headers(c->request, request)) {
        return HTTP_FAILED;
    }
    http_result sent = send_body(c->request, request);
    DWORD error = GetLastError();
    if (sent == HTTP_STOPPED || (sent == HTTP_FAILED && error == ERROR_WINHTTP_TIMEOUT)) {
        return sent;
    }
    /* A server that refuses a body may answer and hang up before it has all gone out. */
    if (read_answer(c->request, response)) {
        return HTTP_ANSWERED;
    }
    if (sent == HTTP_FAILED) {
        SetLastError(error);
    }
    return HTTP_FAILED;
}

http_result http_post(const http_request *request, http_response *response, problem *why)
{
    *response = (http_response){0};
    connection c = {0};
    http_result result = exchange(&c, request, response);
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
