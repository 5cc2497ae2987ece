/** @file
 *  The helpers that chapters include. */
#ifndef PITFALLS_LESSON_LESSON_H
#define PITFALLS_LESSON_LESSON_H

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

/** The number of elements in an array. */
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/** Ends the program, with the line and the reason, if a runtime call fails. */
#define CUDA_CHECK(call) lesson_check((call), __FILE__, __LINE__)

/** The work of CUDA_CHECK(). */
static inline void lesson_check(cudaError_t status, const char *file, int line)
{
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "%s:%d: CUDA error: %s\n", file, line, cudaGetErrorString(status));
    exit(EXIT_FAILURE);
}

#ifdef __cplusplus
extern "C" {
#endif

/** The host's stopwatch, in milliseconds. On the simulator it reads the simulated clock. */
double lesson_now_ms(void);

#ifdef __cplusplus
}
#endif

#endif
