/** @file
 *  The one simulated device behind the cudart entry points, and the frame of every call. */
#ifndef PITFALLS_SIM_DEVICE_DEVICE_H
#define PITFALLS_SIM_DEVICE_DEVICE_H

#include "sim/check/checkers.h"
#include "sim/check/stream/race.h"

#include <cuda_runtime_api.h>

/** What the device says of itself: compute capability 8.0, with few multiprocessors. */
enum device_shape {
    DEVICE_ARCHITECTURE = 80,
    DEVICE_MULTIPROCESSORS = 4,
    DEVICE_BLOCK_THREADS = 1024,
    DEVICE_BLOCK_DEPTH = 64,
    DEVICE_GRID_WIDTH = INT32_MAX,
    DEVICE_GRID_HEIGHT = 65535,
    DEVICE_BLOCK_SHARED = 48 << 10,
    DEVICE_BLOCK_SHARED_OPT_IN = 163 << 10,
    DEVICE_BLOCK_SHARED_RESERVED = 1 << 10,
    DEVICE_MULTIPROCESSOR_SHARED = 164 << 10,
    DEVICE_MULTIPROCESSOR_THREADS = 2048,
    DEVICE_MULTIPROCESSOR_BLOCKS = 32,
    DEVICE_PITCH_ALIGNMENT = 512,
};

/** The exit status of a run that the simulator could not finish. */
enum { EXIT_UNJUDGED = 3 };

/** What the program can set and read back, and the simulator has no use for. */
typedef struct device_settings {
    unsigned flags;                                    /**< `cudaSetDeviceFlags`. */
    enum cudaFuncCache cache;                          /**< `cudaDeviceSetCacheConfig`. */
    size_t limits[cudaLimitPersistingL2CacheSize + 1]; /**< `cudaDeviceSetLimit`; 0 if unset. */
} device_settings;

/** Everything that the runtime knows. */
typedef struct device {
    reporter *findings;          /**< Where findings go. */
    memory *memory;              /**< The allocations. */
    program *code;               /**< The kernels and variables that have been loaded. */
    struct registry *registry;   /**< What nvcc's start-up code has registered. */
    struct schedule *schedule;   /**< Streams, events and the host's clock. */
    stream_checker *pending;     /**< The bytes of unfinished work. */
    check_context context;       /**< What the checkers were given. */
    observer *checkers;          /**< Made at the first launch. */
    probe_counts counts;         /**< Since the probe was reset. */
    probe_counts earlier_counts; /**< Before that. */
    double kernel_ms;            /**< Since the probe was reset. */
    uint64_t memory_size;        /**< The bytes that the device reports. */
    uint64_t memory_limit;       /**< The bytes that the user allows. */
    bool skips_kernels; /**< Launches do nothing, to see whether a result depends on them. */
    uint64_t instruction_budget; /**< For each launch. */
    size_t host_visible_count;   /**< Live regions that host code can reach. */
    device_settings settings;    /**< Kept for the program. */
    cudaError_t fault;           /**< How a kernel failed; no work runs after it. */
    bool fault_is_known;         /**< The host has waited since, so calls fail with `fault`. */
    bool allocation_failed;      /**< Then a null pointer is no new mistake. */
    bool host_is_damaged;        /**< After a stray write, a crash is no new mistake. */
    struct failure *failures;    /**< The `api-error` findings. */
    size_t failure_count;        /**< Entries in `failures`. */
    FILE *kernel_output;         /**< Holds kernels' `printf` until the host waits. */
    bool is_in_kernel;           /**< The executor is running. */
    bool has_ended;              /**< The last findings have been written. */
    const char *call;            /**< The runtime function that the program is in, or NULL. */
} device;

/** The device, for the calling thread alone until device_leave(). `call` names the runtime
 *  function, unless it is called by another; it is NULL for a report from the sanitizers. */
device *device_enter(const char *call) __attribute__((returns_nonnull));
/** Writes out new findings and lets other threads in. */
void device_leave(device **self);
/** Whether the calling thread is running the simulator's code, rather than the program's. */
bool device_is_entered(void);
/** Runs the program's code from within a call. */
void device_call_back(device *self, cudaHostFn_t function, void *data);

/** Declares `gpu`, the device, which is held to the end of the block. */
#define HOLD_DEVICE(gpu, call) \
    device *(gpu) __attribute__((cleanup(device_leave))) = device_enter(call)

/** Starts a runtime function that still works after a kernel's fault. */
#define BEGIN_QUERY(gpu) HOLD_DEVICE(gpu, __func__)

/** Starts a runtime function that returns the sticky error, if there is one. */
#define BEGIN_CALL(gpu)        \
    BEGIN_QUERY(gpu);          \
    if ((gpu)->fault_is_known) \
    return device_status(gpu)

/** The sticky error, which becomes the last error, or success. */
cudaError_t device_status(device *self);
/** Shows what kernels have printed. */
void device_flush_output(device *self);
/** Writes the last findings and the program's buffered output, before it ends with `status`. */
void device_finish(device *self, int status);
/** Ends a program that cannot go on. */
_Noreturn void device_stop(device *self, int status);
/** Ends the program with an unjudged finding of `kind` at the current call. */
_Noreturn void device_refuse(device *self, const char *kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
