// Device code whose PTX the parser's tests read. They name lines by their distance from line 100.
typedef float row[300];
struct __align__(16) padded
{
    char letter;
};
struct point {
    float x, y, z;
};

__constant__ float weights[2][3] = {{1, 2, 3}, {4, 5, 6}};
namespace tables
{
__device__ int primes[4] = {2, 3, 5};
}
static __device__ int *second_prime = &tables::primes[1];
__device__ void use(const volatile void *address);

#line 100
__device__ __forceinline__ int inner(const int *from)
{
    return __popc(*from);
}
__device__ __forceinline__ int outer(const int *from)
{
    char letters[10];
    use(letters);
    return inner(from) + 1;
}
template <typename T, int N> __global__ void sample(T *out, const point *points, int count)
{
    __shared__ T tile[N][17];
    row rows[2];
    padded blocks[3];
    volatile short shorts[129];
    use(rows), use(blocks), use(shorts), use(tile), use(weights);
    float total = points->x;
    for (int i = 0; i < count; i++)
        total += out[i];
    *out = total + outer(second_prime) + outer(second_prime + 1);
}
template __global__ void sample<float, 8>(float *, const point *, int);
