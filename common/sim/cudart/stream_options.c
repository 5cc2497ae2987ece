// The entry points that can make a stream which does not wait for the legacy stream.
#include "sim/cudart/runtime.h"

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 };

/** Only a program that calls these functions links this file. The others never pay to have their
 *  default stream's kernels watched, and these are watched from before the stream exists. */
__attribute__((constructor(102))) static void expect_nonblocking_streams(void)
{
    stream_expect_nonblocking(runtime.gpu, true);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned flags, int priority)
{
    BEGIN_CALL(gpu);
    CHECK_POINTER(pStream);
    CHECK_OPTION(flags, !(flags & ~(unsigned)cudaStreamNonBlocking));
    if (priority > LEAST_PRIORITY)
        priority = LEAST_PRIORITY;
    if (priority < GREATEST_PRIORITY)
        priority = GREATEST_PRIORITY;
    stream_options options = {.is_nonblocking = flags, .priority = priority};
    *pStream = (cudaStream_t)stream_create(gpu, options);
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags)
{
    BEGIN_CALL(gpu);
    return cudaStreamCreateWithPriority(pStream, flags, LEAST_PRIORITY);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority)
{
    if (leastPriority)
        *leastPriority = LEAST_PRIORITY;
    if (greatestPriority)
        *greatestPriority = GREATEST_PRIORITY;
    return cudaSuccess;
}
