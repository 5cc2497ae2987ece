/** @file
 *  Failed calls: the last error, and the `api-error` findings that explain them. */
#ifndef PITFALLS_SIM_CUDART_ERRORS_H
#define PITFALLS_SIM_CUDART_ERRORS_H

#include "sim/device/device.h"

/** Fails the current call with `code`, which it returns, and reports the printf-style cause. */
cudaError_t call_fails(device *gpu, cudaError_t code, const char *topic, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/** Fails the launch of a kernel at a line likewise. `cause` is the finding's detail. */
cudaError_t launch_fails(device *gpu, cudaError_t code, const char *kernel_name, ptx_position line,
                         const char *cause);
/** Fails the current call, for a cause that another finding explains. */
cudaError_t call_fails_quietly(cudaError_t code);
/** Fails the current call because a pointer for its result or input is null. */
cudaError_t call_fails_on_null(device *gpu);
/** Fails the current call because of flags or a constant that it does not know. */
cudaError_t call_fails_on_option(device *gpu, unsigned option);
/** Success if `ordinal` is the one device; else fails the current call. */
cudaError_t check_ordinal(device *gpu, int ordinal);

/** Whether the program has asked about a failed call. */
bool errors_were_asked_about(const device *gpu);
/** Makes every failure an error again unless the program's `status` is 0. */
void errors_settle(device *gpu, int status);

#endif
