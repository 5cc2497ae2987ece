/* Mirrors a picture: one block for each row, one thread for each character. */
#include <stdio.h>
#include <stdlib.h>

#define CUDA_CHECK(call) check((call), __LINE__)

enum { WIDTH = 40, HEIGHT = 3 };

static void check(cudaError_t status, int line)
{
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "line %d: CUDA error: %s\n", line, cudaGetErrorString(status));
    exit(EXIT_FAILURE);
}

__global__ void mirror_rows(char *picture)
{
    __shared__ char row[WIDTH];
    int index = blockIdx.x * blockDim.x + threadIdx.x;

    row[threadIdx.x] = picture[index];
#ifndef NO_BARRIER
    __syncthreads();
#endif
    picture[index] = row[WIDTH - 1 - threadIdx.x];
}

static void print_picture(const char *title, const char *picture)
{
    puts(title);
    for (int y = 0; y < HEIGHT; y++)
        printf("  %.*s\n", WIDTH, picture + y * WIDTH);
}

int main(void)
{
    char picture[] = "####...................................1"
                     "##########.............................2"
                     "################.......................3";
    size_t bytes = WIDTH * HEIGHT * sizeof(char);
    print_picture("before", picture);

    char *on_device;
    CUDA_CHECK(cudaMalloc(&on_device, bytes));
    CUDA_CHECK(cudaMemcpy(on_device, picture, bytes, cudaMemcpyHostToDevice));
    mirror_rows<<<HEIGHT, WIDTH>>>(on_device);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(picture, on_device, bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(on_device));

    print_picture("after", picture);
    return EXIT_SUCCESS;
}
