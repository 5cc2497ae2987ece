#include "sim/cudart/functions.h"

#include "sim/check/naming.h"
#include "sim/cudart/errors.h"

/** PTX has no register count. With this one, registers never limit occupancy. */
enum { REGISTERS_PER_THREAD = 32, SHARED_GRAIN = 128 };

cudaError_t function_find(device *gpu, const void *stub, host_kernel **found)
{
    *found = registry_kernel(gpu, stub);
    if (*found)
        return cudaSuccess;
    cudaError_t code = stub ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction;
    call_fails(gpu, code, "launch", "the function that it is given is not a __global__ function");
    return code;
}

uint64_t function_thread_limit(const kernel *code)
{
    uint32_t bound = code->source->max_threads;
    return bound && bound < DEVICE_BLOCK_THREADS ? bound : DEVICE_BLOCK_THREADS;
}

uint64_t function_occupancy(const host_kernel *function, uint64_t threads, uint64_t shared_bytes)
{
    if (threads > DEVICE_BLOCK_THREADS || shared_bytes > (uint64_t)function->dynamic_shared_limit)
        return 0;
    uint64_t warps = (threads + WARP_SIZE - 1) / WARP_SIZE;
    uint64_t shared = function->code->shared_bytes + shared_bytes + DEVICE_BLOCK_SHARED_RESERVED;
    uint64_t grains = (shared + SHARED_GRAIN - 1) / SHARED_GRAIN;
    uint64_t by_warps = DEVICE_MULTIPROCESSOR_THREADS / WARP_SIZE / warps;
    uint64_t by_shared = DEVICE_MULTIPROCESSOR_SHARED / SHARED_GRAIN / grains;
    uint64_t blocks = by_warps < by_shared ? by_warps : by_shared;
    return blocks < DEVICE_MULTIPROCESSOR_BLOCKS ? blocks : DEVICE_MULTIPROCESSOR_BLOCKS;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func,
                                                          int blockSize, size_t dynamicSMemSize)
{
    BEGIN_CALL(gpu);
    if (!numBlocks)
        return call_fails_on_null(gpu);
    if (blockSize <= 0)
        return call_fails(gpu, cudaErrorInvalidValue, "other", "its block size is %d", blockSize);
    host_kernel *function = NULL;
    cudaError_t status = function_find(gpu, func, &function);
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
        return call_fails_on_option(gpu, flags);
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, func, blockSize,
                                                         dynamicSMemSize);
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func)
{
    BEGIN_CALL(gpu);
    if (!attr)
        return call_fails_on_null(gpu);
    host_kernel *function = NULL;
    cudaError_t status = function_find(gpu, func, &function);
    if (function)
        *attr = (struct cudaFuncAttributes){
            .sharedSizeBytes = function->code->shared_bytes,
            .localSizeBytes = function->code->local_bytes,
            .maxThreadsPerBlock = (int)function_thread_limit(function->code),
            .numRegs = REGISTERS_PER_THREAD,
            .ptxVersion = (int)function->code->module->target,
            .binaryVersion = DEVICE_ARCHITECTURE,
            .maxDynamicSharedSizeBytes = function->dynamic_shared_limit,
            .preferredShmemCarveout = cudaSharedmemCarveoutDefault,
        };
    return status;
}

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value)
{
    BEGIN_CALL(gpu);
    host_kernel *function = NULL;
    cudaError_t status = function_find(gpu, func, &function);
    if (!function || attr == cudaFuncAttributePreferredSharedMemoryCarveout)
        return status;
    if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize)
        device_refuse(gpu, "unsupported", "the simulator does not support thread block clusters");
    uint64_t room = DEVICE_BLOCK_SHARED_OPT_IN - function->code->shared_bytes;
    if (value < 0 || (uint64_t)value > room)
        return call_fails(gpu, cudaErrorInvalidValue, "launch",
                          "it asks for %d bytes of shared memory, and the device has room for %s",
                          value, name_count(room).text);
    function->dynamic_shared_limit = value;
    return cudaSuccess;
}

/** Checks a tuning hint for a kernel, which changes nothing that a program can observe. */
static cudaError_t take_hint(device *gpu, const void *stub, unsigned hint, unsigned greatest)
{
    host_kernel *function = NULL;
    return hint > greatest ? call_fails_on_option(gpu, hint) : function_find(gpu, stub, &function);
}

cudaError_t cudaFuncSetCacheConfig(const void *func, enum cudaFuncCache cacheConfig)
{
    BEGIN_CALL(gpu);
    return take_hint(gpu, func, cacheConfig, cudaFuncCachePreferEqual);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *func, enum cudaSharedMemConfig config)
{
    BEGIN_CALL(gpu);
    return take_hint(gpu, func, config, cudaSharedMemBankSizeEightByte);
}
