/* Fails each allocation and file operation of a send in turn. This program has an http_post of its own, so that
 * thousands of runs need no server. */
#include "sentry/clip_limit.h"
#include "sentry/http.h"
#include "sentry/outbox.h"
#include "store/delivery.h"
#include "store/folders.h"
#include "support/faults.h"

#include <unistd.h>

#define ID "0123456789ab4def8123456789abcdef"
#define VIDEO "the bytes of the video"
#define LOG "the bytes of the log"

static unsigned arrivals[PART_COUNT];

/* The injector still fails these two; when it lets them through, waiting for the disk would take minutes. */
int fsync(int descriptor)
{
    (void)descriptor;
    return 0;
}

int fdatasync(int descriptor)
{
    (void)descriptor;
    return 0;
}

static bool holds(const char *body, size_t size, const char *text)
{
    return memmem(body, size, text, strlen(text)) != NULL;
}

http_result http_post(const http_request *request, http_response *response, problem *why)
{
    (void)why;
    char body[8192];
    size_t size = (size_t)request->body_bytes;
    CHECK(size <= sizeof body);
    if (!request->read_body(request->user, 0, body, size)) {
        return HTTP_STOPPED;
    }
    delivery_part part = holds(body, size, "replay_video") ? PART_REPLAY : PART_EVENT;
    CHECK(holds(body, size, VIDEO) && holds(body, size, "\"replay_id\":\"" ID) && holds(body, size, "a mark"));
    CHECK(part == PART_REPLAY || holds(body, size, LOG));
    arrivals[part]++;
    *response = (http_response){.status = 200};
    return HTTP_ANSWERED;
}

static void put_file(const char *folder, const char *name, const char *text)
{
    char path[OS_PATH_SIZE];
    CHECK(path_join(path, sizeof path, folder, name) && path_write_all(path, text, strlen(text), false));
}

static void sending(void *directory)
{
    char folder[OS_PATH_SIZE];
    CHECK(path_join(folder, sizeof folder, directory, REPORT_FOLDERS "/20260131T120000.123Z-" ID));
    CHECK(path_make_directories(folder));
    put_file(folder, REPORT_JSON,
             "{\"format\": 1, \"id\": \"" ID "\", \"time\": \"2026-01-31T12:00:00.123Z\", \"reason\": \"crash\","
             " \"clip\": {\"file\": \"clip.mp4\"}, \"attachments\": [{\"file\": \"files/log\"}],"
             " \"marks\": [{\"at_ms\": 1, \"text\": \"a mark\"}]}");
    put_file(folder, REPORT_CLIP, VIDEO);
    char files[OS_PATH_SIZE];
    CHECK(path_join(files, sizeof files, folder, REPORT_FILES) && path_make_directories(files));
    put_file(files, "log", LOG);
    put_file(folder, "sentry.state",
             "crashcam-outbox 1\ndsn http://key@unused.invalid/1\ngate open\nevent waiting\nreplay waiting\n"
             "clip-limit 5\n");
    memset(arrivals, 0, sizeof arrivals);

    put_file(directory, CLIP_LIMIT_FILE, "");
    outbox_order order = {.directory = directory, .listener = &(outbox_listener){0}};
    faults_begin();
    outbox_send_all(&order, &(outbox_tally){0});
    fault f = faults_end();
    outbox_send_all(&order, &(outbox_tally){0});

    delivery d;
    CHECK_THAT(delivery_read(folder, &d) == DELIVERY_SENT, "%s: %s %s", f.call, d.notes[0], d.notes[1]);
    /* A request is repeated only if its arrival could not be written down, and no other follows that one. */
    CHECK(arrivals[PART_EVENT] > 0 && arrivals[PART_REPLAY] > 0);
    CHECK(arrivals[PART_EVENT] + arrivals[PART_REPLAY] <= (f.call ? 3 : 2));
}

static void passing_fault_loses_no_part_of_a_report(void)
{
    char directory[OS_PATH_SIZE];
    scratch_directory(directory);
    CHECK(faults_try_each(FAULT_MEMORY | FAULT_FILE, sending, directory) > 100);
    CHECK(path_remove_tree(directory));
}

int main(void)
{
    RUN(passing_fault_loses_no_part_of_a_report);
    return 0;
}
