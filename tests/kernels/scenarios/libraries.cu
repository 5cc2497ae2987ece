#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda/atomic>

// Last, because its short macros would spoil the templates above.
#include "scenario.cuh"

namespace cg = cooperative_groups;

SCENARIO(cooperative_grid_sync, "none", 8, 64)
{
    for (int round = 0; round < 3; round++) {
        raw[I] = I + round;
        cg::this_grid().sync();
        assert(raw[511 - I] == 511 - I + round);
        cg::this_grid().sync();
    }
}

SCENARIO(grid_sync_in_a_plain_launch, "assert", 2, 64)
{
    cg::this_grid().sync(); // <- here
}

SCENARIO(tiles_and_coalesced_groups, "none", 1, 128)
{
    auto block = cg::this_thread_block();
    assert(cg::reduce(cg::tiled_partition<8>(block), a[T], cg::plus<int>()) == T / 8 * 64 + 28);
    assert(cg::reduce(cg::tiled_partition<64>(block), 1, cg::plus<int>()) == 64);
    if (a[T] % 4 == 0) {
        auto active = cg::coalesced_threads();
        assert(active.size() == 8 && active.shfl(T, 1) == T / 32 * 32 + 4);
    }
}

SCENARIO(asynchronous_copy, "none", 1, 64)
{
    __shared__ int s[256];
    cg::memcpy_async(cg::this_thread_block(), s, a, sizeof s);
    cg::wait(cg::this_thread_block());
    assert(s[255 - T] == 255 - T);
}

SCENARIO(block_primitives, "none", 2, 96)
{
    using reduce = cub::BlockReduce<int, 96>;
    using scan = cub::BlockScan<int, 96>;
    using sort = cub::BlockRadixSort<int, 96, 2>;
    __shared__ reduce::TempStorage for_reduce;
    __shared__ scan::TempStorage for_scan;
    __shared__ sort::TempStorage for_sort;
    int sum = reduce(for_reduce).Sum(a[T], 50);
    int before;
    scan(for_scan).ExclusiveSum(1, before);
    int keys[2] = {191 - T, T};
    sort(for_sort).Sort(keys, 0, 8);
    assert((T || sum == 1225) && before == T && keys[0] == 2 * T);
}

SCENARIO(storage_used_again_too_soon, "race", 1, 96)
{
    using reduce = cub::BlockReduce<int, 96>;
    __shared__ reduce::TempStorage storage;
    int first = reduce(storage).Sum(a[T]);
    int second = reduce(storage).Sum(a[T + 96]); // <- here
    if (T == 0)
        b[0] = first + second;
}

SCENARIO(release_and_acquire, "none", 2, 1)
{
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(b[0]);
    if (blockIdx.x == 1) {
        raw[0] = 42;
        flag.store(1, cuda::memory_order_release);
    } else {
        while (!flag.load(cuda::memory_order_acquire))
            ;
        assert(raw[0] == 42);
    }
}

SCENARIO(relaxed_flag, "race", 2, 1)
{
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(b[0]);
    if (blockIdx.x == 1) {
        a[0] = 42; // <- here
        flag.store(1, cuda::memory_order_relaxed);
    } else {
        while (!flag.load(cuda::memory_order_relaxed))
            ;
        b[1] = a[0];
    }
}
