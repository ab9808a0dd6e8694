/* One picture on its way: the commands that read it, all that they use, and its handover to the sink. */
#ifndef CRASHCAM_CAPTURE_VULKAN_JOB_H
#define CRASHCAM_CAPTURE_VULKAN_JOB_H

#include "capture/pixels/pixels.h"
#include "capture/vulkan/formats.h"
#include "capture/vulkan/pipeline.h"

/* What all jobs share. */
typedef struct vulkan_context {
    crashcam *cam;
    canvas canvas;
    vulkan_device device;
    vulkan_pipeline pipeline;    /* empty on a queue that cannot compute */
    vulkan_buffer channel;       /* empty unless the driver has imported the channel's slots */
    pixels_converter *converter; /* null unless the CPU converts */
} vulkan_context;

typedef enum vulkan_route {
    VULKAN_ROUTE_NONE,
    VULKAN_ROUTE_SAMPLE,  /* the shader reads the game's image */
    VULKAN_ROUTE_SCRATCH, /* the shader reads a copy */
    VULKAN_ROUTE_CPU      /* the CPU reads a copy */
} vulkan_route;

/* The cheapest that the image and the queue allow. */
vulkan_route vulkan_route_for(const vulkan_context *context, const vulkan_format *format, VkImageUsageFlags usage);

/* Jobs share nothing that the GPU writes, so they need no barrier between them and can resize on their own.
 * Memory whose size depends on the picture is allocated on first need, and kept. */
typedef struct vulkan_job {
    int index; /* of its descriptor set */
    sink_frame frame;
    vulkan_route route;
    pixels_source source; /* on the CPU's route */
    bool claimed;         /* the shader writes to `slot`, not to `readback` */
    sink_slot slot;
    vulkan_buffer readback;
    vulkan_scratch scratch;
    VkImageView view; /* made for each picture: the game may since have reused the image's handle */
} vulkan_job;

/* Of a job that is all zero. Free it after a failure too. */
VkResult vulkan_job_create(const vulkan_context *context, vulkan_job *job, int index);

/* With `frame` and `route` set. `picture` is valid and names its colour space. A failure records nothing.
 * Either way, one of the next two calls follows, once the GPU is not using the job. */
VkResult vulkan_job_record(const vulkan_context *context, vulkan_job *job, const crashcam_vulkan_picture *picture,
                           const vulkan_format *format);
void vulkan_job_deliver(const vulkan_context *context, vulkan_job *job);
void vulkan_job_drop(const vulkan_context *context, vulkan_job *job);

void vulkan_job_free(const vulkan_context *context, vulkan_job *job);

#endif
