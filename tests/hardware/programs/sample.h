/** @file
 *  Seeded values for the programs that are run on a GPU and on the simulator. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/** Well-mixed bits that depend on the key alone. */
static inline __host__ __device__ uint64_t sample_bits(uint64_t key)
{
    key = (key + 1) * 0x9e3779b97f4a7c15;
    key = (key ^ key >> 32) * 0xd6e8feb86659fd93;
    return key ^ key >> 32;
}

/** Waits for the device, and exits if anything has failed. */
static inline void finish_or_exit(void)
{
    cudaError_t error = cudaGetLastError();
    if (error == cudaSuccess)
        error = cudaDeviceSynchronize();
    if (error != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        exit(EXIT_FAILURE);
    }
}
