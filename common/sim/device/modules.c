#include "sim/device/modules.h"

#include "base/table.h"
#include "base/text.h"
#include "sim/device/allocations.h"
#include "sim/device/call.h"
#include "sim/device/parts.h"

#include <stdlib.h>

enum { SHARED_GRAIN = 128 };

struct modules {
    hash_table functions; /**< By the address of their kernels. */
};

struct modules *modules_create(void)
{
    struct modules *self = allocate(1, sizeof *self);
    self->functions.record_size = sizeof(device_function);
    return self;
}

void modules_destroy(struct modules *self)
{
    table_clear(&self->functions);
    free(self);
}

device_status device_load(device *gpu, const char *ptx, size_t length, const ptx_module **module)
{
    char *error = NULL;
    ptx_module *parsed = ptx_parse_moved(ptx, length, gpu->options.moved_folders, &error);
    *module = parsed;
    if (parsed)
        program_add_module(gpu->code, parsed);
    else
        call_reject(gpu, DEVICE_UNSUPPORTED, TOPIC_NONE,
                    "the simulator cannot read the program's PTX: %s", error);
    free(error);
    return parsed ? DEVICE_OK : DEVICE_UNSUPPORTED;
}

device_function *device_find_function(device *gpu, const ptx_module *module, const char *symbol)
{
    const kernel *code = program_kernel(gpu->code, module, symbol);
    if (!code)
        return NULL;
    device_function *function =
        table_record(&gpu->modules->functions, &code, sizeof(const kernel *));
    if (!function->code)
        *function = (device_function){code, CARD_BLOCK_SHARED - code->shared_bytes};
    return function;
}

region *device_find_variable(device *gpu, const ptx_module *module, const char *symbol)
{
    region *variable = program_variable(gpu->code, module, symbol);
    if (variable && region_is_host_visible(variable))
        allocations_watch(gpu, variable);
    return variable;
}

device_status function_allow_shared(device *gpu, device_function *function, int bytes)
{
    uint64_t room = CARD_BLOCK_SHARED_OPT_IN - function->code->shared_bytes;
    if (bytes < 0 || (uint64_t)bytes > room)
        return call_reject(gpu, DEVICE_INVALID_VALUE, TOPIC_LAUNCH,
                           "it asks for %d bytes of shared memory, and the device has room for %s",
                           bytes, name_count(room).text);
    function->dynamic_shared_limit = (uint64_t)bytes;
    return DEVICE_OK;
}

uint64_t function_thread_limit(const device_function *function)
{
    uint32_t bound = function->code->source->max_threads;
    return bound && bound < CARD_BLOCK_THREADS ? bound : CARD_BLOCK_THREADS;
}

uint64_t function_occupancy(const device_function *function, uint64_t threads,
                            uint64_t shared_bytes)
{
    if (threads > CARD_BLOCK_THREADS || shared_bytes > function->dynamic_shared_limit)
        return 0;
    uint64_t warps = (threads + WARP_SIZE - 1) / WARP_SIZE;
    uint64_t shared = function->code->shared_bytes + shared_bytes + CARD_BLOCK_SHARED_RESERVED;
    uint64_t grains = (shared + SHARED_GRAIN - 1) / SHARED_GRAIN;
    uint64_t by_warps = CARD_MULTIPROCESSOR_THREADS / WARP_SIZE / warps;
    uint64_t by_shared = CARD_MULTIPROCESSOR_SHARED / SHARED_GRAIN / grains;
    uint64_t blocks = by_warps < by_shared ? by_warps : by_shared;
    return blocks < CARD_MULTIPROCESSOR_BLOCKS ? blocks : CARD_MULTIPROCESSOR_BLOCKS;
}
