/* The flights' states, and the thread that sees each submitted one to its end. */
#include "capture/courier.h"

#include "os/exit.h"
#include "os/os.h"

#include <stdlib.h>

enum {
    SLICE_MS = 20,       /* a wait for a fence cannot be interrupted, so it is made in pieces of this length */
    IDLE_MS = 3600000,   /* the thread is woken when there is work */
    HANDOVER_MS = 10000, /* far more than any copy takes; it ends a flush whose thread the system has killed */
    EXIT_MS = 200        /* what each of two steps may add to the game's exit */
};

enum { FREE, RECORDED, CANCELLED, SUBMITTED };

struct courier {
    const courier_api *api;
    void *backend;
    crashcam *cam;
    struct {
        _Atomic uint32_t state;
        _Atomic uint64_t number; /* rises with each recording */
    } flights[COURIER_FLIGHTS];
    uint64_t last_recorded, last_delivered;
    atomic_bool lost;

    os_monitor *monitor; /* only for sleeping and waking: nobody holds it across a wait for the GPU or a copy */
    os_thread *thread;
    atomic_bool dismissed;
    atomic_bool thread_lives;
};

/* ---- The game's exit ---- */

/* A game may call `exit` with frames on the GPU. A thread that is in the driver while its destructors run would
 * turn that exit into a crash. */
static struct {
    _Atomic uint32_t pid;
    _Atomic uint32_t submitted, in_driver;
    atomic_bool exiting;
} process;

static void await_zero(const _Atomic uint32_t *count)
{
    for (int64_t deadline_ns = os_now_ns() + EXIT_MS * NS_PER_MS; *count > 0 && os_now_ns() < deadline_ns;) {
        os_sleep_ms(1);
    }
}

static void leave_the_driver(void)
{
    if (process.pid == os_pid() && !process.exiting) {
        await_zero(&process.submitted);
        process.exiting = true;
        await_zero(&process.in_driver);
    }
}

static bool watch_for_exit(void)
{
    uint32_t before = atomic_exchange(&process.pid, os_pid());
    if (before != 0 && before != os_pid()) {
        process.submitted = process.in_driver = 0;
    }
    /* For each courier anew, since its driver may have been loaded after the last one's. */
    return os_before_libraries_end(leave_the_driver);
}

/* ---- Carrying ---- */

/* One that is only recorded is passed over: a game that never submits it must not hold up the rest. */
static int oldest_submitted(const courier *c)
{
    int oldest = COURIER_NO_FLIGHT;
    for (int flight = 0; flight < COURIER_FLIGHTS; flight++) {
        if (c->flights[flight].state == SUBMITTED &&
            (oldest == COURIER_NO_FLIGHT || c->flights[flight].number < c->flights[oldest].number)) {
            oldest = flight;
        }
    }
    return oldest;
}

static void count_submitted(courier *c, int change)
{
    process.submitted += (uint32_t)change;
    sink_count_in_flight(c->cam, change);
}

/* False if the GPU has not finished the flight. */
static bool carry(courier *c, int flight, uint32_t timeout_ms)
{
    courier_progress progress = c->api->await(c->backend, flight, timeout_ms);
    if (progress == COURIER_PENDING) {
        return false;
    }
    if (progress == COURIER_LOST) {
        c->lost = true;
    }
    if (!c->lost && c->flights[flight].number > c->last_delivered && sink_active(c->cam)) {
        c->last_delivered = c->flights[flight].number;
        c->api->deliver(c->backend, flight);
    } else {
        c->api->drop(c->backend, flight);
    }
    count_submitted(c, -1);
    c->flights[flight].state = FREE;
    return true;
}

static void wake_all(courier *c)
{
    /* Whoever has seen the old state is asleep by the time this gets in. Waking after it has left saves them from
     * running straight into the lock. */
    os_monitor_enter(c->monitor);
    os_monitor_leave(c->monitor);
    os_monitor_wake_all(c->monitor);
}

/* COURIER_NO_FLIGHT when the thread is to end. */
static int await_work(courier *c)
{
    int flight = COURIER_NO_FLIGHT;
    os_monitor_enter(c->monitor);
    while (!c->dismissed && (flight = oldest_submitted(c)) == COURIER_NO_FLIGHT) {
        os_monitor_wait(c->monitor, IDLE_MS);
    }
    os_monitor_leave(c->monitor);
    return flight;
}

static void work(void *argument)
{
    courier *c = argument;
    bool exiting = false;
    for (int flight; !exiting && (flight = await_work(c)) != COURIER_NO_FLIGHT;) {
        process.in_driver++;
        exiting = process.exiting;
        bool carried = !exiting && carry(c, flight, SLICE_MS);
        process.in_driver--;
        if (carried) {
            wake_all(c);
        }
    }
    c->thread_lives = false;
    wake_all(c);
}

/* ---- Flushing ---- */

static uint32_t ms_until(int64_t deadline_ns)
{
    int64_t left_ns = deadline_ns - os_now_ns();
    return left_ns > 0 ? (uint32_t)((left_ns + NS_PER_MS - 1) / NS_PER_MS) : 0;
}

static void flush_by_thread(courier *c, int64_t deadline_ns)
{
    os_monitor_enter(c->monitor);
    for (int flight; c->thread_lives && (flight = oldest_submitted(c)) != COURIER_NO_FLIGHT;) {
        uint32_t wait_ms = ms_until(deadline_ns);
        if (wait_ms == 0 && c->api->await(c->backend, flight, 0) != COURIER_PENDING) {
            wait_ms = ms_until(deadline_ns + HANDOVER_MS * NS_PER_MS);
        }
        if (wait_ms == 0) {
            break;
        }
        os_monitor_wait(c->monitor, wait_ms);
    }
    os_monitor_leave(c->monitor);
}

static void flush_by_caller(courier *c, int64_t deadline_ns)
{
    for (int flight; !c->thread_lives && (flight = oldest_submitted(c)) != COURIER_NO_FLIGHT;) {
        uint32_t wait_ms = ms_until(deadline_ns);
        if (!carry(c, flight, wait_ms) && wait_ms == 0) {
            break;
        }
    }
}

bool courier_flush(courier *c, uint32_t timeout_ms)
{
    int64_t deadline_ns = os_now_ns() + timeout_ms * NS_PER_MS;
    flush_by_thread(c, deadline_ns);
    flush_by_caller(c, deadline_ns);
    return oldest_submitted(c) == COURIER_NO_FLIGHT;
}

void courier_poll(courier *c)
{
    flush_by_caller(c, 0);
}

/* ---- A flight's steps ---- */

int courier_free_flight(const courier *c)
{
    for (int flight = 0; flight < COURIER_FLIGHTS; flight++) {
        if (c->flights[flight].state == FREE) {
            return flight;
        }
    }
    return COURIER_NO_FLIGHT;
}

void courier_recorded(courier *c, int flight)
{
    c->flights[flight].number = ++c->last_recorded;
    c->flights[flight].state = RECORDED;
}

static bool settle(courier *c, int flight, uint32_t state)
{
    uint32_t expected = RECORDED;
    return atomic_compare_exchange_strong(&c->flights[flight].state, &expected, state);
}

bool courier_submitted(courier *c, int flight)
{
    count_submitted(c, 1);
    if (!settle(c, flight, SUBMITTED)) {
        count_submitted(c, -1);
        return false;
    }
    wake_all(c);
    return true;
}

bool courier_cancel(courier *c, int flight)
{
    if (!settle(c, flight, CANCELLED)) {
        return false;
    }
    c->api->drop(c->backend, flight);
    c->flights[flight].state = FREE;
    return true;
}

bool courier_has_lost_device(const courier *c)
{
    return c->lost;
}

/* ---- Starting and ending ---- */

courier *courier_start(const courier_api *api, void *backend, crashcam *cam)
{
    courier *c = calloc(1, sizeof *c);
    if (!c) {
        return NULL;
    }
    c->api = api;
    c->backend = backend;
    c->cam = cam;
    c->thread_lives = true;
    c->monitor = os_monitor_create();
    c->thread = c->monitor && watch_for_exit() ? os_thread_start("crashcam frames", work, c) : NULL;
    if (!c->thread) {
        os_monitor_destroy(c->monitor);
        free(c);
        return NULL;
    }
    return c;
}

bool courier_close(courier *c, uint32_t timeout_ms)
{
    if (!c) {
        return true;
    }
    courier_flush(c, timeout_ms);
    c->dismissed = true;
    wake_all(c);
    os_thread_join(c->thread);
    c->thread = NULL;
    c->thread_lives = false;
    if (!courier_flush(c, 0)) {
        return false;
    }
    for (int flight = 0; flight < COURIER_FLIGHTS; flight++) {
        courier_cancel(c, flight);
    }
    os_monitor_destroy(c->monitor);
    free(c);
    return true;
}
