/** @file
 *  The device code, kernels and variables that nvcc's start-up code registers. PTX is parsed when a
 *  kernel or variable is first needed. */
#ifndef PITFALLS_SIM_CUDART_REGISTRY_H
#define PITFALLS_SIM_CUDART_REGISTRY_H

#include "sim/device/device.h"

/** A kernel, known to the host by the address of its stub. */
typedef struct host_kernel {
    const void *stub;         /**< The host function of the same name. */
    const char *symbol;       /**< Its mangled name. */
    struct binary *binary;    /**< What registered it. */
    const kernel *code;       /**< Never NULL once registry_kernel() has returned it. */
    int dynamic_shared_limit; /**< The most that a launch may ask for. */
} host_kernel;

/** An empty registry. */
struct registry *registry_create(void);
/** The kernel with that stub, or NULL. */
host_kernel *registry_kernel(device *gpu, const void *stub);
/** The variable that the host knows by that address, or NULL. */
region *registry_variable(device *gpu, const void *symbol);
/** The mangled name of the `__device__` or `__constant__` variable whose stand-in on the host
 *  holds `address`, or NULL. */
const char *registry_name_at(const device *gpu, uint64_t address);
/** Whether a region is a `__managed__` variable. */
bool registry_owns(const device *gpu, const region *array);
/** Gives the variables their first values again. */
void registry_reset(device *gpu);

#endif
