/* The part of libpulse's interface that `--sound` needs, opened at run time. PipeWire answers it too. */
#ifndef CRASHCAM_OUTSIDE_LINUX_PULSE_H
#define CRASHCAM_OUTSIDE_LINUX_PULSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PULSE_CONTEXT_READY = 4, PULSE_STREAM_READY = 2 }; /* lower states lead there; higher ones are the end */
enum { PULSE_OPERATION_RUNNING = 0, PULSE_NO_AUTOSPAWN = 1, PULSE_SUBSCRIBE_SINK_INPUTS = 4, PULSE_S16LE = 3 };
enum { PULSE_DONT_MOVE = 0x200, PULSE_ADJUST_LATENCY = 0x2000, PULSE_DONT_INHIBIT_SUSPEND = 0x8000 };

typedef struct pulse_sample_spec {
    int format;
    uint32_t rate;
    uint8_t channels;
} pulse_sample_spec;

/* A channel map, or a volume. */
typedef struct pulse_by_channel {
    uint8_t channels;
    uint32_t values[32];
} pulse_by_channel;

typedef struct pulse_buffer_attributes {
    uint32_t most_length, target_length, prebuffer, least_request, fragment_size;
} pulse_buffer_attributes;

/* These two are only the beginnings of the library's structs, which grow at the end. */
typedef struct pulse_sink_input_info {
    uint32_t index;
    const char *name;
    uint32_t owner_module, client, sink;
    pulse_sample_spec sample_spec;
    pulse_by_channel channel_map, volume;
    uint64_t buffer_usec, sink_usec;
    const char *resample_method, *driver;
    int mute;
    void *properties;
} pulse_sink_input_info;

typedef struct pulse_sink_info {
    const char *name;
    uint32_t index;
    const char *description;
    pulse_sample_spec sample_spec;
    pulse_by_channel channel_map;
    uint32_t owner_module;
    pulse_by_channel volume;
    int mute;
    uint32_t monitor_source;
    const char *monitor_source_name;
} pulse_sink_info;

/* Each is pa_ and its name. */
typedef struct pulse_functions {
    void *(*mainloop_new)(void);
    void (*mainloop_free)(void *loop);
    void *(*mainloop_get_api)(void *loop);
    int (*mainloop_prepare)(void *loop, int timeout_us);
    int (*mainloop_poll)(void *loop);
    int (*mainloop_dispatch)(void *loop);

    void *(*context_new)(void *api, const char *name);
    int (*context_connect)(void *context, const char *server, int flags, const void *spawn);
    int (*context_get_state)(const void *context);
    void (*context_disconnect)(void *context);
    void (*context_unref)(void *context);
    void (*context_set_subscribe_callback)(void *context, void (*told)(void *, int, uint32_t, void *), void *user);
    void *(*context_subscribe)(void *context, int mask, void (*done)(void *, int, void *), void *user);
    void *(*context_get_sink_input_info_list)(void *context,
                                              void (*told)(void *, const pulse_sink_input_info *, int, void *),
                                              void *user);
    void *(*context_get_sink_info_by_index)(void *context, uint32_t index,
                                            void (*told)(void *, const pulse_sink_info *, int, void *),
                                            void *user);
    int (*operation_get_state)(const void *operation);
    void (*operation_cancel)(void *operation);
    void (*operation_unref)(void *operation);
    const char *(*proplist_gets)(const void *properties, const char *key);

    void *(*stream_new)(void *context, const char *name, const pulse_sample_spec *spec, const void *map);
    int (*stream_set_monitor_stream)(void *stream, uint32_t sink_input);
    int (*stream_connect_record)(void *stream, const char *source, const pulse_buffer_attributes *, int flags);
    int (*stream_get_state)(const void *stream);
    const char *(*stream_get_device_name)(const void *stream);
    size_t (*stream_readable_size)(const void *stream);
    int (*stream_peek)(void *stream, const void **data, size_t *size);
    int (*stream_drop)(void *stream);
    int (*stream_disconnect)(void *stream);
    void (*stream_unref)(void *stream);
} pulse_functions;

extern pulse_functions pulse;

bool pulse_load(void);

#endif
