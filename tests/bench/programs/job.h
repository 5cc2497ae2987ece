/** @file
 *  One kernel launch, as the CUDA and the OpenCL build of the benchmark both run it. */
#pragma once

#include <stddef.h>

/** Every kernel takes `(a, b, out, n)`. */
typedef struct job {
    const char *kernel; /**< Its name. */
    int n;              /**< The size of the problem. */
    size_t grid[3];     /**< Blocks. */
    size_t block[3];    /**< Threads in each. */
    size_t counts[3];   /**< The words in `a`, `b` and `out`. */
    float *arrays[3];   /**< All are uploaded, and `out` is read back. */
} job;

#ifdef __cplusplus
extern "C" {
#endif

/** Runs the job, or ends the program. `option` is the command line's third argument, or NULL. */
void run_job(const job *work, const char *option);

#ifdef __cplusplus
}
#endif
