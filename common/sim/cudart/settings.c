// The entry points that choose, configure and reset the device.
#include "base/text.h"
#include "sim/cudart/runtime.h"

cudaError_t cudaSetDevice(int ordinal)
{
    BEGIN_QUERY(gpu);
    return check_ordinal(ordinal);
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    BEGIN_QUERY(gpu);
    if (flags & ~(unsigned)cudaDeviceMask)
        return call_fails_on_option(flags);
    runtime.settings.flags = flags;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    BEGIN_QUERY(gpu);
    if (!flags)
        return call_fails_on_null();
    *flags = runtime.settings.flags | cudaDeviceMapHost;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    BEGIN_CALL(gpu);
    if (limit >= COUNT_OF(runtime.settings.limits))
        return call_fails_on_option(limit);
    runtime.settings.limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *pValue, enum cudaLimit limit)
{
    BEGIN_CALL(gpu);
    static const runtime_settings initial = {.limits = {[cudaLimitStackSize] = 1 << 10,
                                                        [cudaLimitPrintfFifoSize] = 1 << 20,
                                                        [cudaLimitMallocHeapSize] = 8 << 20}};
    if (limit >= COUNT_OF(initial.limits))
        return call_fails_on_option(limit);
    if (!pValue)
        return call_fails_on_null();
    *pValue =
        runtime.settings.limits[limit] ? runtime.settings.limits[limit] : initial.limits[limit];
    return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache cacheConfig)
{
    BEGIN_CALL(gpu);
    if (cacheConfig > cudaFuncCachePreferEqual)
        return call_fails_on_option(cacheConfig);
    runtime.settings.cache = cacheConfig;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *pCacheConfig)
{
    BEGIN_CALL(gpu);
    if (!pCacheConfig)
        return call_fails_on_null();
    *pCacheConfig = runtime.settings.cache;
    return cudaSuccess;
}

/** Banks are four bytes wide, whatever is asked for. */
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config)
{
    BEGIN_CALL(gpu);
    return config > cudaSharedMemBankSizeEightByte ? call_fails_on_option(config) : cudaSuccess;
}

cudaError_t cudaProfilerStart(void)
{
    BEGIN_QUERY(gpu);
    return call_result(device_sticky_error(gpu));
}

cudaError_t cudaProfilerStop(void)
{
    return cudaProfilerStart();
}

cudaError_t cudaDeviceReset(void)
{
    BEGIN_QUERY(gpu);
    device_reset(gpu);
    runtime.settings = (runtime_settings){0};
    return cudaSuccess;
}
