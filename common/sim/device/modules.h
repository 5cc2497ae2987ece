/** @file
 *  The code on a device. Modules are linked with each other when a symbol is first used, so load
 *  all that belong together before asking for a function or a variable. */
#ifndef PITFALLS_SIM_DEVICE_MODULES_H
#define PITFALLS_SIM_DEVICE_MODULES_H

#include "sim/code/program.h"
#include "sim/device/status.h"

/** A kernel, with what has been set for it. It lives as long as the device. */
typedef struct device_function {
    const kernel *code;
    uint64_t dynamic_shared_limit;
} device_function;

/** Reads PTX, which need not outlive the call. The device owns the module. */
device_status device_load(device *gpu, const char *ptx, size_t length, const ptx_module **module);
/** The kernel of that mangled name, looked for in `module` first (which may be NULL); or NULL. */
device_function *device_find_function(device *gpu, const ptx_module *module, const char *symbol);
/** Likewise a `__device__`, `__constant__` or `__managed__` variable. */
region *device_find_variable(device *gpu, const ptx_module *module, const char *symbol);

device_status function_allow_shared(device *gpu, device_function *function, int bytes);
/** The most threads that one of its blocks may have. */
uint64_t function_thread_limit(const device_function *function);
/** How many such blocks fit on one multiprocessor at once. */
uint64_t function_occupancy(const device_function *function, uint64_t threads,
                            uint64_t shared_bytes);

// For the device's own modules.

struct modules *modules_create(void);
void modules_destroy(struct modules *self);

#endif
