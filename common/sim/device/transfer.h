/** @file
 *  Copies and fills: what a GPU accepts, when the host waits, and the mistakes in between. */
#ifndef PITFALLS_SIM_DEVICE_TRANSFER_H
#define PITFALLS_SIM_DEVICE_TRANSFER_H

#include "sim/device/device.h"

/** Where the rows of one side of a transfer lie. */
typedef struct transfer_side {
    uint64_t address;     /**< Of the first row. */
    uint64_t pitch;       /**< From row to row. */
    uint64_t slice_pitch; /**< From slice to slice. */
} transfer_side;

/** A copy or fill of up to three dimensions, whose pitches are wide enough. */
typedef struct transfer {
    transfer_side to;         /**< The destination. */
    transfer_side from;       /**< The source of a copy. */
    struct cudaExtent extent; /**< Bytes in a row, rows in a slice, and slices. */
    enum cudaMemcpyKind kind; /**< The direction that the program states. */
    bool is_fill;             /**< `value` takes the place of a source. */
    uint8_t value;            /**< For every byte of a fill. */
    bool is_async;            /**< The function's name ends in `Async`. */
    cudaStream_t stream;      /**< Where it is queued. */
} transfer;

/** Checks and makes a transfer for the current call, and returns that call's result. */
cudaError_t transfer_run(device *gpu, const transfer *job);
/** Counts the allocation at `address`, if there is one, as written, because a call that failed
 *  would have written it. Reading it is then not reported as a second mistake. */
void transfer_excuse(device *gpu, uint64_t address);

#endif
