/** @file
 *  The runtime's error codes. */
#pragma once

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
