/** @file
 *  The runtime's error codes, and the `api-error` findings that explain failed calls. Such a
 *  finding is a note while the program has asked about every occurrence. */
#ifndef PITFALLS_SIM_CUDART_ERRORS_H
#define PITFALLS_SIM_CUDART_ERRORS_H

#include "sim/device/device.h"

#include <cuda_runtime_api.h>

typedef struct error_text {
    cudaError_t code;
    const char *name;
    const char *message;
} error_text;

error_text error_text_of(cudaError_t code);
/** For any status but those that end the program. */
cudaError_t error_code_of(device_status status);

typedef struct failed_call {
    finding *report;
    cudaError_t code;
} failed_call;

/** Zeroed, it is empty. */
typedef struct failed_calls {
    failed_call *items;
    size_t count;
} failed_calls;

/** Reports that the current call has failed, or, if `kernel_name` is not NULL, its launch. */
void errors_report(device *gpu, failed_calls *known, cudaError_t code, device_error error,
                   ptx_position line, const char *kernel_name);
/** Says that the program has asked about the calls that failed with `code`. */
void errors_ask_about(device *gpu, const failed_calls *known, cudaError_t code);
bool errors_were_asked_about(const failed_calls *known);
/** Makes every failed call an error again, as the program has given up. */
void errors_stand(device *gpu, const failed_calls *known);

#endif
