/* Opens libpulse. */
#include "outside/linux/pulse.h"

#include "os/os.h"

pulse_functions pulse;

bool pulse_load(void)
{
    void *library = os_library_open("libpulse.so.0");
#define LOAD(name) (pulse.name = (__typeof__(pulse.name))os_library_function(library, "pa_" #name))
    return library && LOAD(mainloop_new) && LOAD(mainloop_free) && LOAD(mainloop_get_api) &&
           LOAD(mainloop_prepare) && LOAD(mainloop_poll) && LOAD(mainloop_dispatch) && LOAD(context_new) &&
           LOAD(context_connect) && LOAD(context_get_state) && LOAD(context_disconnect) && LOAD(context_unref) &&
           LOAD(context_set_subscribe_callback) && LOAD(context_subscribe) &&
           LOAD(context_get_sink_input_info_list) && LOAD(context_get_sink_info_by_index) &&
           LOAD(operation_get_state) && LOAD(operation_cancel) && LOAD(operation_unref) && LOAD(proplist_gets) &&
           LOAD(stream_new) && LOAD(stream_set_monitor_stream) && LOAD(stream_connect_record) &&
           LOAD(stream_get_state) && LOAD(stream_get_device_name) && LOAD(stream_readable_size) &&
           LOAD(stream_peek) && LOAD(stream_drop) && LOAD(stream_disconnect) && LOAD(stream_unref);
}
