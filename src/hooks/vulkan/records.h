/* What the layer remembers about the game's Vulkan objects. Vulkan forbids destroying an object while it is in
 * use, so a record that has been found stays valid for the call that found it. */
#ifndef CRASHCAM_HOOKS_VULKAN_RECORDS_H
#define CRASHCAM_HOOKS_VULKAN_RECORDS_H

#include <stdint.h>

typedef enum record_kind {
    RECORD_INSTANCE,
    RECORD_SURFACE,
    RECORD_DEVICE,
    RECORD_QUEUE,
    RECORD_SWAPCHAIN,
    RECORD_IMAGE
} record_kind;

/* The first member of every kind of record, each of which is one block from malloc. */
typedef struct record {
    struct record *next;
    record_kind kind;
    const void *parent; /* a handle is unique only within its instance or device */
    uint64_t key;
} record;

void records_add(void *added, record_kind kind, const void *parent, uint64_t key);
/* Both give null for an object that is not known. Take a record before its object is destroyed: from that moment
 * another thread can be given the same handle. */
void *records_find(record_kind kind, const void *parent, uint64_t key);
void *records_take(record_kind kind, const void *parent, uint64_t key);
/* Frees a record that has been taken, and those whose parent it is. */
void records_free(void *taken);

#endif
