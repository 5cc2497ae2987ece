// The entry points that a program calls when each of its threads has a default stream of its own.
#include "sim/cudart/runtime.h"

/** Defines `name` with a suffix, as `name` with the other meaning of a null stream. */
#define PER_THREAD(name, suffix, parameters, arguments) \
    cudaError_t name##suffix parameters                 \
    {                                                   \
        stream_default_per_thread(true);                \
        cudaError_t status = name arguments;            \
        stream_default_per_thread(false);               \
        return status;                                  \
    }

/** Defines both forms of a transfer, from the blocking one's parameters and arguments. */
#define TRANSFER(name, parameters, ...)                \
    PER_THREAD(name, _ptds, parameters, (__VA_ARGS__)) \
    PER_THREAD(name##Async, _ptsz, (UNWRAP parameters, cudaStream_t s), (__VA_ARGS__, s))
#define UNWRAP(...) __VA_ARGS__

#define LAUNCH(name)                                                                               \
    PER_THREAD(name, _ptsz,                                                                        \
               (const void *f, dim3 grid, dim3 block, void **args, size_t shared, cudaStream_t s), \
               (f, grid, block, args, shared, s))

typedef enum cudaMemcpyKind direction;

cudaError_t __cudaLaunchKernel(const void *handle, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t queue);

// clang-format off
LAUNCH(__cudaLaunchKernel)
LAUNCH(cudaLaunchKernel)
LAUNCH(cudaLaunchCooperativeKernel)
PER_THREAD(cudaLaunchKernelExC, _ptsz, (const cudaLaunchConfig_t *c, const void *f, void **args), (c, f, args))
PER_THREAD(cudaLaunchHostFunc, _ptsz, (cudaStream_t s, cudaHostFn_t f, void *data), (s, f, data))

TRANSFER(cudaMemcpy, (void *to, const void *from, size_t n, direction d), to, from, n, d)
TRANSFER(cudaMemcpy2D, (void *to, size_t p, const void *from, size_t q, size_t w, size_t h, direction d), to, p, from, q, w, h, d)
TRANSFER(cudaMemcpy3D, (const struct cudaMemcpy3DParms *box), box)
TRANSFER(cudaMemcpyToSymbol, (const void *to, const void *from, size_t n, size_t at, direction d), to, from, n, at, d)
TRANSFER(cudaMemcpyFromSymbol, (void *to, const void *from, size_t n, size_t at, direction d), to, from, n, at, d)
TRANSFER(cudaMemset, (void *to, int value, size_t n), to, value, n)
TRANSFER(cudaMemset2D, (void *to, size_t p, int value, size_t w, size_t h), to, p, value, w, h)
TRANSFER(cudaMemset3D, (struct cudaPitchedPtr to, int value, struct cudaExtent size), to, value, size)

PER_THREAD(cudaMallocAsync, _ptsz, (void **p, size_t n, cudaStream_t s), (p, n, s))
PER_THREAD(cudaFreeAsync, _ptsz, (void *p, cudaStream_t s), (p, s))
PER_THREAD(cudaEventRecord, _ptsz, (cudaEvent_t e, cudaStream_t s), (e, s))
PER_THREAD(cudaEventRecordWithFlags, _ptsz, (cudaEvent_t e, cudaStream_t s, unsigned flags), (e, s, flags))
PER_THREAD(cudaStreamWaitEvent, _ptsz, (cudaStream_t s, cudaEvent_t e, unsigned flags), (s, e, flags))
PER_THREAD(cudaStreamSynchronize, _ptsz, (cudaStream_t s), (s))
PER_THREAD(cudaStreamQuery, _ptsz, (cudaStream_t s), (s))
PER_THREAD(cudaStreamGetFlags, _ptsz, (cudaStream_t s, unsigned *flags), (s, flags))
PER_THREAD(cudaStreamGetPriority, _ptsz, (cudaStream_t s, int *priority), (s, priority))
PER_THREAD(cudaStreamIsCapturing, _ptsz, (cudaStream_t s, enum cudaStreamCaptureStatus *is), (s, is))
PER_THREAD(cudaStreamAddCallback, _ptsz, (cudaStream_t s, cudaStreamCallback_t f, void *data, unsigned flags), (s, f, data, flags))
PER_THREAD(cudaStreamAttachMemAsync, _ptsz, (cudaStream_t s, void *p, size_t n, unsigned flags), (s, p, n, flags))
#if CUDART_VERSION < 13000
PER_THREAD(cudaMemPrefetchAsync, _ptsz, (const void *p, size_t n, int to, cudaStream_t s), (p, n, to, s))
#else
PER_THREAD(cudaMemPrefetchAsync, _ptsz, (const void *p, size_t n, struct cudaMemLocation to, unsigned flags, cudaStream_t s), (p, n, to, flags, s))
#endif
// clang-format on
