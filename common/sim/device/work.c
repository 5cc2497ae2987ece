#include "sim/device/work.h"

#include "base/text.h"
#include "sim/device/allocations.h"

static bool is_empty(const work *record)
{
    if (record->kind != WORK_TRANSFER)
        return record->kind == WORK_FREE && !record->freed;
    transfer_size size = record->transfer.size;
    return !size.width || !size.height || !size.depth;
}

/** A GPU looks at a kernel before its stream, and at memory after it. */
static device_status check(device *gpu, stream_handle handle, work *record)
{
    device_status status = device_sticky_error(gpu);
    if (!status && record->kind == WORK_KERNEL)
        status = kernel_check(gpu, &record->kernel);
    if (!status)
        status = stream_describe(gpu, handle, NULL);
    if (status || is_empty(record))
        return status;
    if (record->kind == WORK_TRANSFER)
        return transfer_check(gpu, &record->transfer, record->line);
    return record->kind == WORK_FREE ? allocation_check_free(gpu, record->freed, false) : DEVICE_OK;
}

static device_status run(device *gpu, stream *queue, const work *record)
{
    bool outlives_fault = record->kind == WORK_FREE ||
                          (record->kind == WORK_HOST_FUNCTION && record->function.runs_after_fault);
    if (device_fault(gpu) && !outlives_fault)
        return DEVICE_OK;
    stream_turn turn = stream_begin_turn(gpu, queue, device_call_name(gpu), record->line);
    switch (record->kind) {
    case WORK_KERNEL:
        return kernel_run(gpu, &record->kernel, turn);
    case WORK_TRANSFER:
        transfer_run(gpu, &record->transfer, turn);
        break;
    case WORK_HOST_FUNCTION:
        stream_call_back(gpu, queue, record->function.run, record->function.data);
        break;
    case WORK_FREE:
        allocation_run_free(gpu, record->freed, turn);
        break;
    }
    return DEVICE_OK;
}

device_status device_queue(device *gpu, stream_handle handle, work record)
{
    if (!record.line.file)
        record.line = device_call_line(gpu);
    device_status status = check(gpu, handle, &record);
    if (status && record.kind == WORK_KERNEL)
        kernel_excuse(gpu, &record.kernel);
    if (status && record.kind == WORK_TRANSFER)
        transfer_excuse(gpu, &record.transfer);
    if (status || is_empty(&record))
        return status;
    stream *queue = stream_find(gpu, handle);
    status = run(gpu, queue, &record);
    bool waits = record.kind == WORK_TRANSFER && transfer_makes_host_wait(gpu, &record.transfer);
    return waits ? host_wait_for_stream(gpu, queue) : status;
}

device_status device_launch(device *gpu, stream_handle handle, kernel_launch job,
                            void *const *arguments, ptx_position line)
{
    AUTO_FREE uint8_t *packed = kernel_pack_arguments(job.function->code, arguments);
    job.arguments = packed;
    return device_queue(gpu, handle, (work){WORK_KERNEL, line, .kernel = job});
}
