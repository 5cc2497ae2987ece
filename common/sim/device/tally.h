/** @file
 *  What a device has done, in all and since its counts were reset. */
#ifndef PITFALLS_SIM_DEVICE_TALLY_H
#define PITFALLS_SIM_DEVICE_TALLY_H

#include "protocol/counts.h"
#include "sim/device/status.h"

probe_counts device_counts(const device *gpu);
probe_counts device_total_counts(const device *gpu);
/** The simulated time of the kernels since the reset. */
double device_kernel_ms(const device *gpu);
/** Zeroes the counts, but for `live_allocations`. */
void device_reset_counts(device *gpu);

// For the device's own modules.

/** To be freed by free(). */
struct tally *tally_create(void);
void tally_kernel_ms(device *gpu, double ms);
/** Counts a stream once in each period between resets. It keeps `*period`, from 0. */
void tally_stream(device *gpu, uint64_t *period);

#endif
