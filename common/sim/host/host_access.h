/** @file
 *  Findings about the memory that host code and copies touch.
 *
 *  The runtime sees no ordinary host access. It sees those that AddressSanitizer traps, so it
 *  poisons the bytes that it wants to hear of, and those that fault, as device addresses do. */
#ifndef PITFALLS_SIM_HOST_HOST_ACCESS_H
#define PITFALLS_SIM_HOST_HOST_ACCESS_H

#include "sim/device/device.h"

/** A read or write by the host. */
typedef struct host_access {
    uint64_t address;  /**< Of the first byte. */
    uint64_t size;     /**< In bytes; 1 if unknown. */
    bool is_write;     /**< Or a read. */
    const char *call;  /**< The runtime function that makes it; NULL for the program's code. */
    ptx_position line; /**< The user's line. */
} host_access;

/** Starts to watch a new region that host code can reach. */
void host_watch(device *gpu, const region *array);
/** The stream_guard of such regions. */
void host_guard(const region *array, span bytes, bool is_on);
/** How many of the bytes from `address` lie in the host object that it points into. */
uint64_t host_valid_bytes(uint64_t address, uint64_t size);

/** Judges an access that was trapped. It is innocent if it only comes near pending work. */
void host_check(device *gpu, host_access access);
/** Reports an access outside its object, to freed memory, or by host code to device memory. */
void host_report_stray(device *gpu, host_access access);
/** Reports that memory is freed again. */
void host_report_second_free(device *gpu, uint64_t address, ptx_position line);
/** Reports that the host's `free` is given memory from the runtime. */
void host_report_wrong_free(device *gpu, const region *array, ptx_position line);

#endif
