// The entry points that describe and configure kernels.
#include "sim/cudart/registry.h"

/** PTX has no register count. With this one, registers never limit occupancy. */
enum { REGISTERS_PER_THREAD = 32 };

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func,
                                                          int blockSize, size_t dynamicSMemSize)
{
    BEGIN_CALL(gpu);
    if (!numBlocks)
        return call_fails_on_null();
    if (blockSize <= 0)
        return call_fails(cudaErrorInvalidValue, TOPIC_OTHER, "its block size is %d", blockSize);
    device_function *function = NULL;
    cudaError_t status = registry_function(func, &function);
    if (function)
        *numBlocks = (int)function_occupancy(function, (uint64_t)blockSize, dynamicSMemSize);
    return status;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned flags)
{
    BEGIN_CALL(gpu);
    if (flags > cudaOccupancyDisableCachingOverride)
        return call_fails_on_option(flags);
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, func, blockSize,
                                                         dynamicSMemSize);
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func)
{
    BEGIN_CALL(gpu);
    if (!attr)
        return call_fails_on_null();
    device_function *function = NULL;
    cudaError_t status = registry_function(func, &function);
    if (function)
        *attr = (struct cudaFuncAttributes){
            .sharedSizeBytes = function->code->shared_bytes,
            .localSizeBytes = function->code->local_bytes,
            .maxThreadsPerBlock = (int)function_thread_limit(function),
            .numRegs = REGISTERS_PER_THREAD,
            .ptxVersion = (int)function->code->module->target,
            .binaryVersion = CARD_ARCHITECTURE,
            .maxDynamicSharedSizeBytes = (int)function->dynamic_shared_limit,
            .preferredShmemCarveout = cudaSharedmemCarveoutDefault,
        };
    return status;
}

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value)
{
    BEGIN_CALL(gpu);
    device_function *function = NULL;
    cudaError_t status = registry_function(func, &function);
    if (!function || attr == cudaFuncAttributePreferredSharedMemoryCarveout)
        return status;
    if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize)
        call_refuse(KIND_UNSUPPORTED, "the simulator does not support thread block clusters");
    return call_result(function_allow_shared(gpu, function, value));
}

/** Checks a tuning hint for a kernel, which changes nothing that a program can observe. */
static cudaError_t take_hint(const void *stub, unsigned hint, unsigned greatest)
{
    device_function *function = NULL;
    return hint > greatest ? call_fails_on_option(hint) : registry_function(stub, &function);
}

cudaError_t cudaFuncSetCacheConfig(const void *func, enum cudaFuncCache cacheConfig)
{
    BEGIN_CALL(gpu);
    return take_hint(func, cacheConfig, cudaFuncCachePreferEqual);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *func, enum cudaSharedMemConfig config)
{
    BEGIN_CALL(gpu);
    return take_hint(func, config, cudaSharedMemBankSizeEightByte);
}
