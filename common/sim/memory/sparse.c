#include "sim/memory/sparse.h"

#include "base/text.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    SMALLEST_MAPPING = 1 << 16, // Below this the heap is quicker, and mappings are rationed.
    HUGE_PAGE = 1 << 21,
};

void *sparse_map(uint64_t size)
{
    if (size < SMALLEST_MAPPING)
        return allocate(size, 1);
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        out_of_memory();
    return start;
}

void sparse_unmap(void *start, uint64_t size)
{
    if (size < SMALLEST_MAPPING)
        free(start);
    else if (start)
        munmap(start, size);
}

void sparse_expect_dense(void *start, uint64_t size)
{
    uint64_t lead = -(uintptr_t)start % HUGE_PAGE;
    if (size >= lead + HUGE_PAGE)
        madvise((uint8_t *)start + lead, (size - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}
