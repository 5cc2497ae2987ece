/** @file
 *  What the GPU benchmarks share. Each includes one solution's `fast.cu`, to time its kernels
 *  without the allocations and transfers around them. */
#pragma once

#include <functional>
#include <stddef.h>

/** Two arrays of `count` floats, on the device and on the host. */
struct bench_arrays {
    size_t count;      /**< Elements in each. */
    const float *in;   /**< On the device: scrambled values from 1 to 2. */
    float *out;        /**< On the device. */
    const float *sent; /**< The host's copy of `in`. */
    float *fetched;    /**< The host's copy of `out`, as bench_measure() left it. */
};

/** How one piece of work did. */
struct bench_result {
    const char *name; /**< Whose work it was. */
    double speed;     /**< In GB/s. */
    bool is_right;    /**< Whether its output was. */
};

/** Poisons `out`, times `work` on the device, fetches `out`, and asks `check` about it. `bytes` is
 *  the least that the work must read plus write. */
bench_result bench_measure(bench_arrays arrays, const char *name, size_t bytes,
                           const std::function<void()> &work, const std::function<bool()> &check);
/** Measures a device-to-device copy of `count` floats. */
bench_result bench_copy(bench_arrays arrays, size_t count);
/** Prints a row of the table. True if both results are right and ours reaches `goal` of the peer's
 *  speed. */
bool bench_report(const char *task, bench_result ours, bench_result peer, double goal);

/** Chapter 01's change of layout, beside cuBLAS and a copy. True if every row is good. */
bool bench_layout(bench_arrays arrays);
/** Chapter 02's division, beside a copy. True if every row is good. */
bool bench_division(bench_arrays arrays);
/** Chapter 04's sum, beside CUB. True if every row is good. */
bool bench_sum(bench_arrays arrays);
