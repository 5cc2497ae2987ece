// Programs with more than one mistake, or more than one process. The argument chooses one.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define T ((int)threadIdx.x)

enum { COUNT = 4096 };

static int *zeros, *raw, *other_raw;
static int host[COUNT];

__global__ void rotate(int *out, bool diverges)
{
    __shared__ int tile[64];
    tile[T] = T;
    if (diverges) {
        if (T < 32)
            __syncthreads();
        else
            __syncthreads();
    }
    tile[T] = tile[(T + 1) % 64] + 1;
    out[T] = T;
}

__global__ void diverge_and_count(int *total)
{
    if (T < 32)
        __syncthreads();
    else
        __syncthreads();
    if (T == 0)
        *total += 1;
}

__global__ void swap_under_wrong_mask(int *out, bool counts)
{
    __shared__ int tile[64];
    tile[T] = T;
    __syncwarp(1u << (T + 1) % 32);
    out[T] = tile[T ^ 1];
    if (counts && T % 32 == 0)
        out[64] += 1;
}

__global__ void store_by_garbage(int *out, int *total)
{
    int slot = __shfl_down_sync(0xffff, T, 8);
    out[(unsigned)slot % 16] = T;
    if (total)
        *total += 1;
}

__global__ void leave_early(int *out)
{
    if (T >= 40)
        return;
    __syncthreads();
    out[T] = T;
}

__global__ void read_unset_tile(int *out)
{
    __shared__ int tile[64];
    if (T < 32)
        tile[T] = T;
    __syncthreads();
    out[T] = tile[T] + 1;
}

__global__ void fill_dynamic(int *out, int filled)
{
    extern __shared__ int dynamic[];
    if (T < filled)
        dynamic[T] = T;
    __syncthreads();
    out[T] = dynamic[T] + 1;
}

__global__ void hand_over(int *out, bool writes)
{
    __shared__ int word;
    if (T == 0)
        out[0] = word + 1;
    if (T == 32 && writes)
        word = 1;
}

__global__ void fill(int *out)
{
    out[T] = T;
}

__global__ void add_one(const int *in, int *out)
{
    out[T] = in[T] + 1;
}

__global__ void stray(int *out, int index)
{
    out[T] = 0;
    out[index] = 0;
}

__global__ void stray_in_shared(int *out, int near, int far)
{
    __shared__ int tile[32];
    tile[near] = 1;
    tile[far] = 1;
    out[0] = 0;
}

__device__ void store_strided(int *out)
{
    out[T * 16] = T;
}

__global__ void first_strider(int *out)
{
    store_strided(out);
}

__global__ void second_strider(int *out)
{
    store_strided(out);
}

__global__ void number_tile(int *out)
{
    __shared__ int tile[4][8];
    tile[threadIdx.y + blockIdx.y][threadIdx.x] = 1;
    out[0] = 0;
}

static void copy_back(const int *array)
{
    cudaMemcpy(host, array, sizeof host, cudaMemcpyDeviceToHost);
}

static void overrun(void)
{
    stray<<<1, 1>>>(zeros, COUNT);
}

static void in_a_child(void (*work)(void))
{
    if (fork() == 0) {
        work();
        exit(0);
    }
    wait(NULL);
}

static void race_in_child(void)
{
    rotate<<<1, 64>>>(zeros, false);
}

static void nothing(void)
{
}

static void run(const char *program, const char *name)
{
#define WHEN(wanted) if (!strcmp(name, #wanted))
    WHEN(race_under_divergence) rotate<<<1, 64>>>(zeros, true);
    WHEN(race_in_the_launch_after_divergence)
    {
        rotate<<<1, 64>>>(zeros, true);
        rotate<<<1, 64>>>(zeros, false);
    }
    WHEN(race_between_blocks_that_diverge) diverge_and_count<<<2, 64>>>(zeros);
    WHEN(race_under_a_wrong_mask) swap_under_wrong_mask<<<1, 64>>>(zeros, false);
    WHEN(race_between_warps_with_a_wrong_mask) swap_under_wrong_mask<<<1, 64>>>(zeros, true);
    WHEN(race_through_garbage) store_by_garbage<<<1, 16>>>(zeros, NULL);
    WHEN(race_beside_garbage) store_by_garbage<<<1, 16>>>(zeros, zeros + 64);
    WHEN(skipped_barrier_after_divergence)
    {
        rotate<<<1, 64>>>(zeros, true);
        leave_early<<<1, 64>>>(zeros);
    }
    WHEN(unset_tile_after_divergence)
    {
        rotate<<<1, 64>>>(zeros, true);
        read_unset_tile<<<1, 64>>>(zeros);
    }
    WHEN(unset_tile_after_too_little_shared_memory)
    {
        fill_dynamic<<<1, 64, 32 * sizeof(int)>>>(zeros, 64);
        fill_dynamic<<<1, 64, 64 * sizeof(int)>>>(zeros, 32);
    }
    WHEN(unset_word_in_a_race) hand_over<<<1, 64>>>(zeros, true);
    WHEN(unset_word_in_the_launch_after_a_race)
    {
        hand_over<<<1, 64>>>(zeros, true);
        hand_over<<<1, 64>>>(zeros, false);
    }
    for (int other = 0; other < 2; other++) {
        int *read = other ? other_raw : raw;
        if (!strcmp(name,
                    other ? "another_array_after_a_failed_launch" : "array_of_a_failed_launch")) {
            fill<<<1, 2048>>>(raw);
            add_one<<<1, 32>>>(read, zeros);
        }
        if (!strcmp(name, other ? "another_array_after_a_failed_copy" : "array_of_a_failed_copy")) {
            cudaMemcpy(raw, host, sizeof host, (cudaMemcpyKind)9);
            add_one<<<1, 32>>>(read, zeros);
        }
        if (!strcmp(name, other ? "tail_of_another_array" : "tail_of_a_faulty_kernel")) {
            fill<<<1, 32>>>(other_raw);
            stray<<<1, 32>>>(raw, COUNT);
            copy_back(read);
        }
    }
    WHEN(far_index_after_a_near_one) stray_in_shared<<<1, 1>>>(zeros, 32, 1 << 28);
    WHEN(far_index_after_another_kernel_strays)
    {
        overrun();
        stray_in_shared<<<1, 1>>>(zeros, 0, 1 << 28);
    }
    WHEN(two_kernels_share_a_line)
    {
        first_strider<<<1, 256>>>(zeros);
        second_strider<<<1, 256>>>(zeros);
    }
    WHEN(overrun) overrun();
    WHEN(parent_and_child_differ)
    {
        in_a_child(race_in_child);
        overrun();
    }
    WHEN(child_inherits)
    {
        overrun();
        in_a_child(nothing);
    }
    WHEN(children_repeat_the_parent)
    {
        overrun();
        in_a_child(overrun);
        in_a_child(overrun);
    }
    WHEN(program_replaces_itself)
    {
        race_in_child();
        execl(program, program, "overrun", NULL);
    }
    WHEN(two_axes)
    {
        fill<<<1, 32>>>(zeros);
        number_tile<<<dim3(2, 2), dim3(8, 4)>>>(zeros);
    }
}

int main(int, char **argv)
{
    cudaMalloc(&zeros, sizeof host);
    cudaMalloc(&raw, sizeof host);
    cudaMalloc(&other_raw, sizeof host);
    cudaMemset(zeros, 0, sizeof host);
    run(argv[0], argv[1]);
    cudaFree(zeros);
    cudaFree(raw);
    cudaFree(other_raw);
}
