/** @file
 *  Plain copies and fills, in the default stream. */
#pragma once

#include "sim/device/device.h"

static inline device_status device_copy(device *gpu, void *to, const void *from, uint64_t size)
{
    transfer job = {
        .to.address = (uintptr_t)to, .from.address = (uintptr_t)from, .size = {size, 1, 1}};
    return device_queue(gpu, DEFAULT_STREAM, (work){WORK_TRANSFER, .transfer = job});
}

static inline device_status device_fill(device *gpu, void *to, uint8_t value, uint64_t size)
{
    transfer job = {
        .to.address = (uintptr_t)to, .size = {size, 1, 1}, .is_fill = true, .value = value};
    return device_queue(gpu, DEFAULT_STREAM, (work){WORK_TRANSFER, .transfer = job});
}
