#include "scenario.cuh"

#include <stdlib.h>

struct flags {
    unsigned low : 3, high : 9, rest : 20;
};
struct padded {
    char tag;
    int value;
    short other;
};
__constant__ int table[8];

__device__ __noinline__ padded relabel(padded given)
{
    given.tag++;
    return given;
}

__device__ __noinline__ int sum_of(const int *values, int count)
{
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

SCENARIO(copy_of_garbage, "none", 1, 64)
{
    __shared__ int s[64];
    s[T] = raw[T];
    __syncthreads();
    raw[64 + T] = s[63 - T];
}

SCENARIO(garbage_decides, "uninitialized/global", 1, 32)
{
    if (raw[T] > 5) // <- here
        b[T] = 1;
}

SCENARIO(garbage_indexes, "uninitialized", 1, 32)
{
    b[T] = a[raw[T]]; // <- here
}

SCENARIO(garbage_is_printed, "uninitialized", 1, 1)
{
    printf("%d\n", raw[3]); // <- here
}

SCENARIO(garbage_goes_through_shared, "uninitialized", 1, 32)
{
    __shared__ int s[32];
    s[T] = raw[T]; // <- here
    __syncthreads();
    b[T] = s[31 - T] + 1;
}

SCENARIO(garbage_is_shifted, "uninitialized", 1, 32)
{
    b[T] = (unsigned)raw[T] >> 8; // <- here
}

SCENARIO(shared_counter_never_zeroed, "uninitialized/shared", 1, 32)
{
    __shared__ int count;
    atomicAdd(&count, a[T]); // <- here
    __syncthreads();
    b[T] = count;
}

SCENARIO(bit_fields_are_set_one_by_one, "none", 1, 32)
{
    flags *own = (flags *)raw + T;
    own->low = 5;
    own->high = a[T];
    b[T] = own->low + own->high;
    assert(b[T] == 5 + T);
}

SCENARIO(padding_is_passed_around, "none", 1, 32)
{
    padded made;
    made.tag = 1;
    made.value = a[T];
    made.other = 3;
    ((padded *)raw)[T] = relabel(made);
    assert(((padded *)raw)[T].tag == 2 && ((padded *)raw)[T].value == T);
}

SCENARIO(garbage_is_not_selected, "none", 1, 32)
{
    int maybe = raw[T] * 2;
    b[T] = a[T] < 0 ? maybe : 4;
}

SCENARIO(part_of_a_local_array, "uninitialized/local", 1, 32)
{
    int part[8];
    for (int i = 0; i < a[6]; i++)
        part[i] = i;
    b[T] = part[a[7]] + 1; // <- here
}

SCENARIO(local_arrays_side_by_side, "none", 1, 32)
{
    int left[4], right[4];
    for (int *at = left; at != &left[4]; at++)
        *at = 1;
    for (int *at = &right[4]; at-- != right;)
        *at = 2;
    int *end = left + 4;
    assert(end[-1] == 1 && sum_of(left, 4) + sum_of(right + 1, 3) == 10);
}

SCENARIO(unsigned_index_below_zero, "out-of-bounds/global-before", 1, 32)
{
    b[T] = a[threadIdx.x - 1]; // <- here
}

SCENARIO(shared_into_its_neighbour, "out-of-bounds/shared", 1, 32)
{
    __shared__ int first[32], second[32];
    first[T] = second[T] = a[T];
    __syncthreads();
    b[T] = first[T + 1] + second[31 - T]; // <- here
}

SCENARIO(constant_overrun, "out-of-bounds/constant", 1, 32)
{
    b[T] = table[T]; // <- here
}

SCENARIO(null_pointer, "out-of-bounds/null", 1, 32)
{
    ((int *)(size_t)b[0])[T] = 1; // <- here
}

SCENARIO(misaligned_shared, "misaligned", 1, 1)
{
    __shared__ char bytes[64];
    *(int *)(bytes + a[2]) = 1; // <- here
    b[0] = bytes[a[3]];
}

SCENARIO(device_heap, "none", 1, 40)
{
    int *own = (int *)malloc(4 * sizeof(int));
    for (int i = 0; i < 4; i++)
        own[i] = T;
    assert(sum_of(own, 4) == 4 * T);
    free(own);
}

SCENARIO(device_heap_after_free, "use-after-free", 1, 1)
{
    int *volatile own = (int *)malloc(sizeof(int));
    *own = 1;
    free(own);
    b[0] = *own; // <- here
}

__device__ int fibonacci(int n)
{
    int parts[2] = {n - 1, n - 2};
    return n < 2 ? n : fibonacci(parts[0]) + fibonacci(parts[n > 0]);
}

SCENARIO(recursion_of_each_depth, "none", 1, 12)
{
    const int expected[] = {0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89};
    assert(fibonacci(a[T]) == expected[T]);
}

struct shape {
    __device__ virtual int area(int side) const = 0;
};
struct square : shape {
    __device__ int area(int side) const override
    {
        return side * side;
    }
};
struct strip : shape {
    __device__ int area(int side) const override
    {
        return side;
    }
};
__device__ int (*const operations[])(int) = {fibonacci, nullptr};

SCENARIO(calls_through_pointers, "none", 1, 32)
{
    square one;
    strip other;
    const shape *volatile chosen = a[T] % 3 ? (shape *)&one : &other;
    assert(chosen->area(T) == (T % 3 ? T * T : T) && operations[a[0]](6) == 8);
}

SCENARIO(dense_switch, "none", 1, 32)
{
    int got = 0;
    switch (a[T] % 7) {
    case 0:
        got = atomicAdd(b + T, 3) + 10;
        break;
    case 1:
        got = a[11];
        break;
    case 2:
        got = atomicOr(b + T, 1) + 12;
        break;
    case 3:
        got = a[T] - T + 13;
        break;
    case 4:
        got = sum_of(a + 2, 4);
        break;
    case 5:
        got = 15;
        break;
    default:
        got = a[16];
    }
    assert(got == 10 + T % 7);
}

SCENARIO(trap, "assert", 1, 32)
{
    if (a[T] == 7)
        __trap(); // <- here
}

SCENARIO(garbage_goes_through_math, "uninitialized", 1, 32)
{
    b[T] = (int)(100 * sinf((float)raw[T])); // <- here
}

#ifdef __CUDACC_DEBUG__
#define SINE sinf
#else
// Optimised math is inlined, and its branches count as the kernel's own.
#define SINE __sinf
#endif

SCENARIO(math_on_garbage_is_dropped, "none", 1, 32)
{
    float maybe = SINE((float)raw[T]);
    b[T] = a[T] < 0 ? (int)maybe : 4;
}
