/** @file
 *  What a kernel may be launched with. */
#ifndef PITFALLS_SIM_CUDART_FUNCTIONS_H
#define PITFALLS_SIM_CUDART_FUNCTIONS_H

#include "sim/cudart/registry.h"

/** Finds the kernel that the current call was given, or fails the call. */
cudaError_t function_find(device *gpu, const void *stub, host_kernel **found);
/** The most threads that a block of the kernel may have. */
uint64_t function_thread_limit(const kernel *code);
/** How many such blocks fit on one multiprocessor at once. */
uint64_t function_occupancy(const host_kernel *function, uint64_t threads, uint64_t shared_bytes);

#endif
