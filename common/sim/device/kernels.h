/** @file
 *  Launches: which a GPU accepts, and running one with the checkers watching. */
#ifndef PITFALLS_SIM_DEVICE_KERNELS_H
#define PITFALLS_SIM_DEVICE_KERNELS_H

#include "sim/device/modules.h"
#include "sim/device/streams.h"

typedef struct kernel_launch {
    const device_function *function;
    extent grid;
    extent block;
    uint64_t shared_bytes;
    bool is_cooperative;
    const uint8_t *arguments; /**< As kernel_pack_arguments() lays them out. */
} kernel_launch;

/** The bytes of a kernel's parameters, from a pointer to each, for the caller to free. */
uint8_t *kernel_pack_arguments(const kernel *code, void *const *arguments);
/** Tells a signal handler whether the simulator's own code has crashed. */
bool device_is_in_kernel(const device *gpu);

// For the device's own modules.

struct kernels *kernels_create(program *code);
void kernels_destroy(struct kernels *self);
device_status kernel_check(device *gpu, const kernel_launch *job);
/** What a rejected kernel would have written is no new mistake when a later one reads it. */
void kernel_excuse(device *gpu, const kernel_launch *job);
/** A fault is kept for the host's next wait. Only what ends the program is returned. */
device_status kernel_run(device *gpu, const kernel_launch *job, stream_turn turn);

#endif
