// The entry points that launch kernels.
#include "base/text.h"
#include "sim/check/naming.h"
#include "sim/cudart/errors.h"
#include "sim/cudart/functions.h"
#include "sim/device/schedule.h"
#include "sim/device/transfer.h"
#include "sim/host/host_lines.h"

#include <stdlib.h>
#include <string.h>

/** The simulated time of a kernel: a fixed part, and a part for each warp instruction. */
#define LAUNCH_MS 0.003
#define INSTRUCTION_MS 1e-6

/** The code for a grid or block that no kernel can have changed with CUDA 13. */
#define BAD_SHAPE (CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration)

enum {
    MAX_NESTED_LAUNCHES = 16,
    // A cooperative grid of a fixed size is no mistake just because the simulated device is small.
    LARGE_GPU_MULTIPROCESSORS = 132,
};

/** A launch as the program asks for it. */
typedef struct request {
    dim3 grid;
    dim3 block;
    size_t shared_bytes;
    cudaStream_t stream;
    bool is_cooperative;
    ptx_position line;
} request;

/** What stands between `<<<` and `>>>`. Working out an argument can launch another kernel. */
static _Thread_local request pushed[MAX_NESTED_LAUNCHES];
static _Thread_local unsigned pushed_count;
/** The line of the `<<<` whose stub is about to launch, since the stub has the kernel's line. */
static _Thread_local ptx_position popped_line;

/** Why a GPU refuses a launch; success if it does not. */
typedef struct refusal {
    cudaError_t code;
    phrase cause;
} refusal;

static extent extent_of(dim3 size)
{
    return (extent){size.x, size.y, size.z};
}

static phrase name_extent(extent size)
{
    if (size.z != 1)
        return phrase_of("%u x %u x %u", size.x, size.y, size.z);
    return size.y != 1 ? phrase_of("%u x %u", size.x, size.y) : name_count(size.x);
}

static refusal check_shape(extent grid, extent block)
{
    if (!grid.x || !grid.y || !grid.z)
        return (refusal){BAD_SHAPE, phrase_of("the grid has %s blocks, and needs at least one",
                                              name_extent(grid).text)};
    if (!block.x || !block.y || !block.z)
        return (refusal){BAD_SHAPE, phrase_of("a block has %s threads, and needs at least one",
                                              name_extent(block).text)};
    if ((double)block.x * block.y * block.z > DEVICE_BLOCK_THREADS)
        return (refusal){BAD_SHAPE,
                         phrase_of("a block has %s threads, and the limit is %s in all",
                                   name_extent(block).text, name_count(DEVICE_BLOCK_THREADS).text)};
    if (block.z > DEVICE_BLOCK_DEPTH)
        return (refusal){BAD_SHAPE, phrase_of("a block has %u threads in z, and the limit is %d",
                                              block.z, DEVICE_BLOCK_DEPTH)};
    if (grid.x > DEVICE_GRID_WIDTH || grid.y > DEVICE_GRID_HEIGHT || grid.z > DEVICE_GRID_HEIGHT)
        return (refusal){BAD_SHAPE,
                         phrase_of("the grid has %s blocks, and the limits are %s in x and %s in y "
                                   "and z",
                                   name_extent(grid).text, name_count(DEVICE_GRID_WIDTH).text,
                                   name_count(DEVICE_GRID_HEIGHT).text)};
    return (refusal){.code = cudaSuccess};
}

static refusal check_resources(const host_kernel *function, const launch *config, size_t shared)
{
    uint64_t threads = extent_volume(config->block);
    if (threads > function_thread_limit(function->code))
        return (refusal){cudaErrorInvalidValue,
                         phrase_of("a block has %s threads, and __launch_bounds__ allows %s",
                                   name_count(threads).text,
                                   name_count(function_thread_limit(function->code)).text)};
    if (shared > (size_t)function->dynamic_shared_limit)
        return (refusal){cudaErrorInvalidValue,
                         phrase_of("it asks for %s bytes of dynamic shared memory, and this kernel "
                                   "may have %s",
                                   name_count(shared).text,
                                   name_count((uint64_t)function->dynamic_shared_limit).text)};
    uint64_t resident = LARGE_GPU_MULTIPROCESSORS * function_occupancy(function, threads, shared);
    if (config->is_cooperative && extent_volume(config->grid) > resident)
        return (refusal){cudaErrorCooperativeLaunchTooLarge,
                         phrase_of("its %s blocks must all run at once, and even a large GPU holds "
                                   "only %s",
                                   name_extent(config->grid).text, name_count(resident).text)};
    return (refusal){.code = cudaSuccess};
}

static uint8_t *pack_arguments(const kernel *code, void *const *arguments)
{
    const ptx_function *source = code->source;
    uint8_t *packed = allocate(code->parameter_bytes, 1);
    for (size_t i = 0; i < source->parameter_count; i++)
        memcpy(packed + code->parameter_offsets[i], arguments[i],
               source->variables[source->result_count + i].size);
    return packed;
}

/** What a refused kernel would have written is no new mistake when a later one reads it. */
static void excuse_arguments(device *gpu, const launch *config)
{
    for (size_t at = 0; at + sizeof(uint64_t) <= config->kernel->parameter_bytes; at += 8) {
        uint64_t address = 0;
        memcpy(&address, config->arguments + at, sizeof address);
        transfer_excuse(gpu, address);
    }
}

static cudaError_t fault_of(launch_end end)
{
    switch (end) {
    case LAUNCH_ILLEGAL_ADDRESS:
        return cudaErrorIllegalAddress;
    case LAUNCH_MISALIGNED_ADDRESS:
        return cudaErrorMisalignedAddress;
    case LAUNCH_INVALID_ADDRESS_SPACE:
        return cudaErrorInvalidAddressSpace;
    case LAUNCH_ILLEGAL_INSTRUCTION:
        return cudaErrorIllegalInstruction;
    case LAUNCH_ASSERT:
        return cudaErrorAssert;
    case LAUNCH_TRAP:
        return cudaErrorLaunchFailure;
    default:
        return cudaSuccess;
    }
}

static launch_result run_watched(device *gpu, const launch *config, stream *queue)
{
    stream_work work = stream_begin_work(gpu, queue, config->launched_at);
    work.name = name_kernel(config);
    work.is_kernel = true;
    if (!gpu->checkers)
        gpu->checkers = checkers_create(&gpu->context);

    // The legacy stream orders itself against every stream but a non-blocking one.
    bool can_overlap = queue != gpu->schedule->streams[0] || gpu->schedule->expects_nonblocking;
    observer *first = gpu->checkers;
    if (can_overlap || gpu->host_visible_count) {
        first = stream_observer_create(gpu->pending, work, &queue->end, can_overlap);
        first->next = gpu->checkers;
    }
    stream_checker_guard_registered(gpu->pending, false);
    gpu->is_in_kernel = true;
    launch_result result = launch_run(gpu->code, config, first);
    gpu->is_in_kernel = false;
    stream_checker_guard_registered(gpu->pending, true);
    if (first != gpu->checkers)
        first->destroy(first);
    return result;
}

static void run(device *gpu, const launch *config, stream *queue)
{
    launch_result result =
        gpu->skips_kernels ? (launch_result){0} : run_watched(gpu, config, queue);
    if (result.end == LAUNCH_DEADLOCK)
        device_stop(gpu, EXIT_FAILURE);
    if (result.end == LAUNCH_OVER_BUDGET || result.end == LAUNCH_UNSUPPORTED)
        device_stop(gpu, EXIT_UNJUDGED);
    gpu->fault = fault_of(result.end);
    gpu->schedule->last_launch = config->launched_at;

    double ms = LAUNCH_MS + INSTRUCTION_MS * (double)result.instructions;
    queue->end.ms += ms;
    gpu->kernel_ms += ms;
    probe_counts *counts = &gpu->counts;
    counts->launches++;
    counts->blocks += extent_volume(config->grid);
    counts->threads += extent_volume(config->grid) * extent_volume(config->block);
    counts->instructions += result.instructions;
    if (counts->dynamic_shared_bytes < config->dynamic_shared_bytes)
        counts->dynamic_shared_bytes = config->dynamic_shared_bytes;
}

static cudaError_t launch_kernel(device *gpu, const void *stub, void **arguments, request asked)
{
    asked.line = popped_line.file ? popped_line : host_line();
    popped_line = (ptx_position){0};
    if (gpu->fault_is_known)
        return device_status(gpu);
    host_kernel *function = NULL;
    cudaError_t status = function_find(gpu, stub, &function);
    if (!function)
        return status;
    if (!arguments && function->code->source->parameter_count)
        return call_fails_on_null(gpu);

    uint8_t *packed = pack_arguments(function->code, arguments);
    launch config = {.kernel = function->code,
                     .grid = extent_of(asked.grid),
                     .block = extent_of(asked.block),
                     .dynamic_shared_bytes = (uint32_t)asked.shared_bytes,
                     .arguments = packed,
                     .is_cooperative = asked.is_cooperative,
                     .launched_at = asked.line,
                     .instruction_budget = gpu->instruction_budget,
                     .output = gpu->kernel_output,
                     .errors = stderr};
    refusal refused = check_shape(config.grid, config.block);
    if (!refused.code)
        refused = check_resources(function, &config, asked.shared_bytes);
    const char *problem = stream_problem(gpu, asked.stream);
    if (!refused.code && problem)
        refused = (refusal){cudaErrorInvalidResourceHandle, phrase_of("%s", problem)};
    if (refused.code) {
        launch_fails(gpu, refused.code, name_kernel(&config), asked.line, refused.cause.text);
        excuse_arguments(gpu, &config);
    } else if (!gpu->fault) {
        run(gpu, &config, stream_find(gpu, asked.stream));
    }
    free(packed);
    return refused.code;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t queue)
{
    BEGIN_QUERY(gpu);
    if (pushed_count == MAX_NESTED_LAUNCHES)
        device_refuse(gpu, "limit", "more than %d launches are nested in each other's arguments",
                      MAX_NESTED_LAUNCHES);
    pushed[pushed_count++] = (request){grid, block, shared_bytes, queue, false, host_line()};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, void *queue)
{
    HOLD_DEVICE(gpu, "a call to a kernel");
    if (pushed_count == 0)
        return call_fails(gpu, cudaErrorMissingConfiguration, "launch", "it has no <<<...>>>");
    const request *asked = &pushed[--pushed_count];
    *grid = asked->grid;
    *block = asked->block;
    *shared_bytes = asked->shared_bytes;
    *(cudaStream_t *)queue = asked->stream;
    popped_line = asked->line;
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem, cudaStream_t handle)
{
    BEGIN_QUERY(gpu);
    return launch_kernel(gpu, func, args,
                         (request){gridDim, blockDim, sharedMem, handle, .is_cooperative = false});
}

cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                                        size_t sharedMem, cudaStream_t handle)
{
    BEGIN_QUERY(gpu);
    return launch_kernel(gpu, func, args,
                         (request){gridDim, blockDim, sharedMem, handle, .is_cooperative = true});
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args)
{
    BEGIN_QUERY(gpu);
    if (!config)
        return call_fails_on_null(gpu);
    request asked = {config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream,
                     .is_cooperative = false};
    // The other attributes tune a launch, or let it start before a time when it may also start.
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const cudaLaunchAttribute *attribute = &config->attrs[i];
        if (attribute->id == cudaLaunchAttributeCooperative)
            asked.is_cooperative = attribute->val.cooperative;
        if (attribute->id == cudaLaunchAttributeClusterDimension ||
            attribute->id == cudaLaunchAttributeProgrammaticEvent)
            device_refuse(gpu, "unsupported",
                          "the simulator supports neither clusters nor programmatic events");
    }
    return launch_kernel(gpu, func, args, asked);
}

/** A kernel's handle is the address of its stub. */
cudaError_t __cudaGetKernel(const void **handle, const void *stub)
{
    *handle = stub;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void *handle, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t queue)
{
    return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, queue);
}
