#include "lesson.h"
#include "doubles.h"

__global__ void twice(int *doubles, int count)
{
    int index = threadIdx.x;
    if (index <= count)
        doubles[index] = index + index;
}

void fill_doubles(int *doubles, int count)
{
    int *on_device;
    CUDA_CHECK(cudaMalloc(&on_device, count * sizeof(int)));
    twice<<<1, MOST_DOUBLES>>>(on_device, count);
    CUDA_CHECK(cudaMemcpy(doubles, on_device, count * sizeof(int), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(on_device));
}
