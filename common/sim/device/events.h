/** @file
 *  Events: points in a stream that the host or another stream can wait for, and that can be timed.
 */
#ifndef PITFALLS_SIM_DEVICE_EVENTS_H
#define PITFALLS_SIM_DEVICE_EVENTS_H

#include "sim/device/streams.h"

/** Handles are never reused, so a stale one is recognised. */
typedef uintptr_t event_handle;

event_handle event_create(device *gpu, bool is_timed);
device_status event_destroy(device *gpu, event_handle handle);
device_status event_record(device *gpu, event_handle handle, stream_handle in);
/** Makes a stream's later work come after the event, as it is recorded now. */
device_status event_precede(device *gpu, event_handle handle, stream_handle later);
/** As stream_wait(). */
device_status event_wait(device *gpu, event_handle handle);
/** As stream_query(). */
device_status event_query(device *gpu, event_handle handle);
/** DEVICE_NOT_READY until the host has waited for both. */
device_status event_elapsed_ms(device *gpu, event_handle start, event_handle end, float *ms);

// For the device's own modules.

struct events *events_create(void);
void events_destroy(struct events *self);
/** Destroys every event. */
void events_reset(struct events *self);

#endif
