// Kernels for the tests of pictures. The arguments are a kernel's name and its number.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIZE = 1024 };

__global__ void shift(const float *in, float *out, int distance)
{
    out[threadIdx.x] = in[threadIdx.x + distance]; // </svg><script>alert("&")</script>
}

__global__ void reverse(const float *in, float *out, int waits)
{
    __shared__ float tile[SIZE];
    tile[threadIdx.x] = in[threadIdx.x];
    if (waits)
        __syncthreads();
    out[threadIdx.x] = tile[SIZE - 1 - threadIdx.x];
}

__global__ void sum(const float *in, float *out)
{
    __shared__ float partial[SIZE];
    partial[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0)
        *out = partial[0];
}

__global__ void stride(const float *in, float *out, int step)
{
    __shared__ float spread[SIZE];
    spread[threadIdx.x * step] = in[threadIdx.x * step];
    out[threadIdx.x] = spread[threadIdx.x * step];
}

static void run(const char *kernel, int number)
{
    float *in, *out;
    cudaMalloc(&in, SIZE * sizeof *in);
    cudaMalloc(&out, SIZE * sizeof *out);
    cudaMemset(in, 0, SIZE * sizeof *in);
    if (strcmp(kernel, "shift") == 0)
        shift<<<1, SIZE>>>(in, out, number);
    if (strcmp(kernel, "reverse") == 0)
        reverse<<<1, SIZE>>>(in, out, number);
    if (strcmp(kernel, "sum") == 0)
        sum<<<1, number>>>(in, out);
    if (strcmp(kernel, "stride") == 0)
        stride<<<1, 32>>>(in, out, number);
    cudaFree(in);
    cudaFree(out);
}

int main(int, char **argv)
{
    if (strcmp(argv[1], "fork") == 0) {
        bool is_child = fork() == 0;
        wait(NULL);
        run(is_child ? "shift" : "reverse", is_child);
    } else if (strcmp(argv[1], "scribble") == 0) {
        run("shift", 1);
        FILE *scenes = fopen(getenv("PITFALLS_PICTURES"), "a");
        fputs("no scene", scenes);
        fclose(scenes);
    } else {
        run(argv[1], atoi(argv[2]));
    }
    return 0;
}
