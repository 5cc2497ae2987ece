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
    CHECK_OPTION(flags, !(flags & ~(unsigned)cudaDeviceMask));
    runtime.settings.flags = flags;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    BEGIN_QUERY(gpu);
    CHECK_POINTER(flags);
    *flags = runtime.settings.flags | cudaDeviceMapHost;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    BEGIN_CALL(gpu);
    CHECK_OPTION(limit, limit < COUNT_OF(runtime.settings.limits));
    runtime.settings.limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *pValue, enum cudaLimit limit)
{
    BEGIN_CALL(gpu);
    static const runtime_settings initial = {.limits = {[cudaLimitStackSize] = 1 << 10,
                                                        [cudaLimitPrintfFifoSize] = 1 << 20,
                                                        [cudaLimitMallocHeapSize] = 8 << 20}};
    CHECK_OPTION(limit, limit < COUNT_OF(initial.limits));
    CHECK_POINTER(pValue);
    *pValue =
        runtime.settings.limits[limit] ? runtime.settings.limits[limit] : initial.limits[limit];
    return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache cacheConfig)
{
    BEGIN_CALL(gpu);
    CHECK_OPTION(cacheConfig, cacheConfig <= cudaFuncCachePreferEqual);
    runtime.settings.cache = cacheConfig;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *pCacheConfig)
{
    BEGIN_CALL(gpu);
    CHECK_POINTER(pCacheConfig);
    *pCacheConfig = runtime.settings.cache;
    return cudaSuccess;
}

/** Banks are four bytes wide, whatever is asked for. */
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config)
{
    BEGIN_CALL(gpu);
    CHECK_OPTION(config, config <= cudaSharedMemBankSizeEightByte);
    return cudaSuccess;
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
