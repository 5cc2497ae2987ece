/** @file
 *  The memory that the program has asked the runtime for. */
#ifndef PITFALLS_SIM_CUDART_ALLOCATIONS_H
#define PITFALLS_SIM_CUDART_ALLOCATIONS_H

#include "sim/device/device.h"

/** Whether a region is live, and the program's to free. */
bool allocation_is_live(const device *gpu, const region *array);
/** Frees such a region, or forgets a registered one. */
void allocation_release(device *gpu, region *array, ptx_position line);
/** The function that frees a region of this kind. */
const char *allocation_freed_by(const region *array);

#endif
