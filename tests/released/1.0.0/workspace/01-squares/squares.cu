#include "lesson.h"
#include "squares.h"

__global__ void square(int *squares, int count)
{
    int index = threadIdx.x;
    if (index < count)
        squares[index] = index * index;
}

void fill_squares(int *squares, int count)
{
    int *on_device;
    CUDA_CHECK(cudaMalloc(&on_device, count * sizeof(int)));
    square<<<1, MOST_SQUARES>>>(on_device, count);
    CUDA_CHECK(cudaMemcpy(squares, on_device, count * sizeof(int), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(on_device));
}
