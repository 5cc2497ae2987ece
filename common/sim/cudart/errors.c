#include "sim/cudart/errors.h"

#include "base/text.h"
#include "sim/check/naming.h"
#include "sim/host/host_lines.h"

#include <stdlib.h>

/** An `api-error` finding. It is a note while the program has asked about every occurrence. */
typedef struct failure {
    finding *report;
    cudaError_t code;
} failure;

typedef struct error_text {
    cudaError_t code;
    const char *name;
    const char *message;
} error_text;

// clang-format off
#define ERROR(code, message) {code, #code, message}
// clang-format on

/** The codes that the simulator returns, and those that programs often name themselves. */
static const error_text error_texts[] = {
    ERROR(cudaSuccess, "no error"),
    ERROR(cudaErrorInvalidValue, "invalid argument"),
    ERROR(cudaErrorMemoryAllocation, "out of memory"),
    ERROR(cudaErrorInitializationError, "initialization error"),
    ERROR(cudaErrorCudartUnloading, "driver shutting down"),
    ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
    ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
    ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
    ERROR(cudaErrorInvalidDevicePointer, "invalid device pointer"),
    ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    ERROR(cudaErrorInsufficientDriver,
          "CUDA driver version is insufficient for CUDA runtime version"),
    ERROR(cudaErrorMissingConfiguration, "__global__ function call is not configured"),
    ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
    ERROR(cudaErrorNoDevice, "no CUDA-capable device is detected"),
    ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
    ERROR(cudaErrorNoKernelImageForDevice,
          "no kernel image is available for execution on the device"),
    ERROR(cudaErrorPeerAccessUnsupported, "peer access is not supported between these two devices"),
    ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    ERROR(cudaErrorNotReady, "device not ready"),
    ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
    ERROR(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
    ERROR(cudaErrorLaunchTimeout, "the launch timed out and was terminated"),
    ERROR(cudaErrorAssert, "device-side assert triggered"),
    ERROR(cudaErrorHostMemoryAlreadyRegistered,
          "part or all of the requested memory range is already mapped"),
    ERROR(cudaErrorHostMemoryNotRegistered,
          "pointer does not correspond to a registered memory region"),
    ERROR(cudaErrorIllegalInstruction, "an illegal instruction was encountered"),
    ERROR(cudaErrorMisalignedAddress, "misaligned address"),
    ERROR(cudaErrorInvalidAddressSpace, "operation not supported on global/shared address space"),
    ERROR(cudaErrorLaunchFailure, "unspecified launch failure"),
    ERROR(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    ERROR(cudaErrorNotPermitted, "operation not permitted"),
    ERROR(cudaErrorNotSupported, "operation not supported"),
    ERROR(cudaErrorUnknown, "unknown error"),
};

static _Thread_local cudaError_t last_error;

static error_text text_of(cudaError_t code)
{
    for (size_t i = 0; i < COUNT_OF(error_texts); i++)
        if (error_texts[i].code == code)
            return error_texts[i];
    return (error_text){code, "unrecognized error code", "unrecognized error code"};
}

cudaError_t call_fails_quietly(cudaError_t code)
{
    last_error = code;
    return code;
}

cudaError_t device_status(device *self)
{
    return self->fault_is_known ? call_fails_quietly(self->fault) : cudaSuccess;
}

/** Returns the finding if it is new. */
static finding *report_failure(device *gpu, cudaError_t code, const char *topic, const char *what,
                               ptx_position line, const char *cause)
{
    last_error = code;
    finding_key key = {.kind = "api-error", .first = line, .subject = code};
    finding *report = reporter_find(gpu->findings, key);
    if (report) {
        report->count++;
        report->severity = FINDING_ERROR;
        return NULL;
    }
    error_text text = text_of(code);
    report = finding_new(FINDING_ERROR, "api-error", topic, "%s fails with \"%s\" (%s)", what,
                         text.message, text.name);
    finding_at(report, line.file, line.line, "%s", cause);
    finding_counts(report, "calls");
    reporter_add(gpu->findings, key, report);
    APPEND(gpu->failures, gpu->failure_count, (failure){report, code});
    return report;
}

cudaError_t call_fails(device *gpu, cudaError_t code, const char *topic, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *cause = text_vformat(format, arguments);
    va_end(arguments);
    finding *report = report_failure(gpu, code, topic, gpu->call, host_line(), cause);
    if (report)
        finding_explain(report, "The call does nothing but return that code.");
    free(cause);
    return code;
}

cudaError_t launch_fails(device *gpu, cudaError_t code, const char *kernel_name, ptx_position line,
                         const char *cause)
{
    phrase what = phrase_of("the launch of kernel `%.150s`", kernel_name);
    finding *report = report_failure(gpu, code, "launch", what.text, line, cause);
    if (report)
        finding_explain(report, "The kernel never runs. That error comes from cudaGetLastError(), "
                                "not from a later cudaDeviceSynchronize().");
    return code;
}

cudaError_t call_fails_on_null(device *gpu)
{
    return call_fails(gpu, cudaErrorInvalidValue, "other", "a pointer that it needs is null");
}

cudaError_t call_fails_on_option(device *gpu, unsigned option)
{
    return call_fails(gpu, cudaErrorInvalidValue, "other", "%u is not an option that it knows",
                      option);
}

cudaError_t check_ordinal(device *gpu, int ordinal)
{
    if (ordinal == 0)
        return cudaSuccess;
    return call_fails(gpu, cudaErrorInvalidDevice, "other",
                      "there is no device %d: the simulator has only device 0", ordinal);
}

bool errors_were_asked_about(const device *gpu)
{
    for (size_t i = 0; i < gpu->failure_count; i++)
        if (gpu->failures[i].report->severity == FINDING_NOTE)
            return true;
    return false;
}

void errors_settle(device *gpu, int status)
{
    // A run that the simulator cut short says nothing of how the program would have ended.
    if (status == 0 || finding_list_count(reporter_findings(gpu->findings), FINDING_UNJUDGED))
        return;
    for (size_t i = 0; i < gpu->failure_count; i++)
        gpu->failures[i].report->severity = FINDING_ERROR;
}

static error_text ask_about(cudaError_t code)
{
    HOLD_DEVICE(gpu, NULL);
    for (size_t i = 0; i < gpu->failure_count; i++)
        if (gpu->failures[i].code == code)
            gpu->failures[i].report->severity = FINDING_NOTE;
    return text_of(code);
}

cudaError_t cudaPeekAtLastError(void)
{
    return ask_about(last_error).code;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t code = cudaPeekAtLastError();
    last_error = cudaSuccess;
    return code;
}

const char *cudaGetErrorName(cudaError_t error)
{
    return ask_about(error).name;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return ask_about(error).message;
}
