__global__ void fill(int *out)
{
    out[threadIdx.x] = 1;
}

int main()
{
    int *out;
    cudaMalloc(&out, 4 * sizeof(int));
    fill<<<1, 6>>>(out);
    return cudaDeviceSynchronize();
}
