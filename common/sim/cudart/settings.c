// The entry points that choose, configure and reset the device.
#include "base/text.h"
#include "sim/cudart/allocations.h"
#include "sim/cudart/errors.h"
#include "sim/cudart/registry.h"
#include "sim/device/schedule.h"
#include "sim/host/host_lines.h"

cudaError_t cudaSetDevice(int ordinal)
{
    BEGIN_QUERY(gpu);
    return check_ordinal(gpu, ordinal);
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    BEGIN_QUERY(gpu);
    if (flags & ~(unsigned)cudaDeviceMask)
        return call_fails_on_option(gpu, flags);
    gpu->settings.flags = flags;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    BEGIN_QUERY(gpu);
    if (!flags)
        return call_fails_on_null(gpu);
    *flags = gpu->settings.flags | cudaDeviceMapHost;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    BEGIN_CALL(gpu);
    if (limit >= COUNT_OF(gpu->settings.limits))
        return call_fails_on_option(gpu, limit);
    gpu->settings.limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *pValue, enum cudaLimit limit)
{
    BEGIN_CALL(gpu);
    static const device_settings initial = {.limits = {[cudaLimitStackSize] = 1 << 10,
                                                       [cudaLimitPrintfFifoSize] = 1 << 20,
                                                       [cudaLimitMallocHeapSize] = 8 << 20}};
    if (limit >= COUNT_OF(initial.limits))
        return call_fails_on_option(gpu, limit);
    if (!pValue)
        return call_fails_on_null(gpu);
    *pValue = gpu->settings.limits[limit] ? gpu->settings.limits[limit] : initial.limits[limit];
    return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache cacheConfig)
{
    BEGIN_CALL(gpu);
    if (cacheConfig > cudaFuncCachePreferEqual)
        return call_fails_on_option(gpu, cacheConfig);
    gpu->settings.cache = cacheConfig;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *pCacheConfig)
{
    BEGIN_CALL(gpu);
    if (!pCacheConfig)
        return call_fails_on_null(gpu);
    *pCacheConfig = gpu->settings.cache;
    return cudaSuccess;
}

/** Banks are four bytes wide, whatever is asked for. */
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config)
{
    BEGIN_CALL(gpu);
    return config > cudaSharedMemBankSizeEightByte ? call_fails_on_option(gpu, config)
                                                   : cudaSuccess;
}

cudaError_t cudaProfilerStart(void)
{
    BEGIN_QUERY(gpu);
    return device_status(gpu);
}

cudaError_t cudaProfilerStop(void)
{
    return cudaProfilerStart();
}

cudaError_t cudaDeviceReset(void)
{
    BEGIN_QUERY(gpu);
    gpu->fault = cudaSuccess;
    host_wait_for_all(gpu);
    ptx_position line = host_line();
    for (size_t i = 0; i < memory_region_count(gpu->memory); i++) {
        region *array = memory_region(gpu->memory, i);
        if (allocation_is_live(gpu, array))
            allocation_release(gpu, array, line);
    }
    registry_reset(gpu);

    schedule *all = gpu->schedule;
    for (size_t i = 1; i < all->stream_count; i++)
        all->streams[i]->is_destroyed = true;
    for (size_t i = 0; i < all->event_count; i++)
        all->events[i].is_destroyed = true;
    gpu->settings = (device_settings){0};
    return cudaSuccess;
}
