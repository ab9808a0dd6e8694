/* The courier between three threads: one that records, one that submits or cancels, and its own. */
#include "capture/courier.h"
#include "conformance/tap.h"
#include "os/os.h"
#include "support/check.h"

enum { FRAMES = 2000, CANCEL_EVERY = 7, PATIENCE_MS = 60000 };

static courier *the_courier;
/* Plain memory, so that ThreadSanitizer judges the courier's ordering of it. */
static uint32_t cargo[COURIER_FLIGHTS], last_delivered, delivered;
static _Atomic uint32_t dropped, waits;
static _Atomic int handed_over = COURIER_NO_FLIGHT;

/* Every third wait times out. */
static courier_progress await(void *backend, int flight, uint32_t timeout_ms)
{
    (void)backend;
    (void)flight;
    return timeout_ms > 0 && ++waits % 3 == 0 ? COURIER_PENDING : COURIER_FINISHED;
}

static void deliver(void *backend, int flight)
{
    (void)backend;
    CHECK(cargo[flight] > last_delivered && cargo[flight] % CANCEL_EVERY != 0);
    last_delivered = cargo[flight];
    cargo[flight] = 0;
    delivered++;
}

static void drop(void *backend, int flight)
{
    (void)backend;
    CHECK(cargo[flight] % CANCEL_EVERY == 0);
    cargo[flight] = 0;
    dropped++;
}

static void submit_all(void *monitor)
{
    for (uint32_t frame = 1; frame <= FRAMES; frame++) {
        os_monitor_enter(monitor);
        while (handed_over == COURIER_NO_FLIGHT) {
            os_monitor_wait(monitor, PATIENCE_MS);
        }
        os_monitor_leave(monitor);
        CHECK((frame % CANCEL_EVERY ? courier_submitted : courier_cancel)(the_courier, handed_over));
        os_monitor_enter(monitor);
        handed_over = COURIER_NO_FLIGHT;
        os_monitor_wake_all(monitor);
        os_monitor_leave(monitor);
    }
}

static void record(os_monitor *monitor, uint32_t frame)
{
    int flight;
    while ((flight = courier_free_flight(the_courier)) == COURIER_NO_FLIGHT) {
        courier_flush(the_courier, 1);
    }
    CHECK(cargo[flight] == 0);
    cargo[flight] = frame;
    courier_recorded(the_courier, flight);
    os_monitor_enter(monitor);
    while (handed_over != COURIER_NO_FLIGHT) {
        os_monitor_wait(monitor, PATIENCE_MS);
    }
    handed_over = flight;
    os_monitor_wake_all(monitor);
    os_monitor_leave(monitor);
}

static void every_flight_ends_once_and_in_order(void)
{
    static const courier_api api = {.await = await, .deliver = deliver, .drop = drop};
    crashcam *cam = tap_open(128, 128);
    os_monitor *monitor = os_monitor_create();
    CHECK(monitor && (the_courier = courier_start(&api, NULL, cam)) != NULL);
    os_thread *submitter = os_thread_start("submitter", submit_all, monitor);
    CHECK(submitter);
    for (uint32_t frame = 1; frame <= FRAMES; frame++) {
        record(monitor, frame);
    }
    os_thread_join(submitter);
    CHECK(courier_close(the_courier, 0));
    CHECK(dropped == FRAMES / CANCEL_EVERY && delivered == FRAMES - dropped);
    os_monitor_destroy(monitor);
    crashcam_stop(cam);
}

int main(void)
{
    RUN(every_flight_ends_once_and_in_order);
    return 0;
}
