#include "sim/host/leaks.h"

#include "base/text.h"
#include "sim/check/naming.h"
#include "sim/cudart/allocations.h"
#include "sim/host/host_access.h"
#include "sim/host/host_lines.h"
#include "sim/host/sanitizers.h"
#include "sim/host/source_names.h"

#include <sanitizer/asan_interface.h>
#include <signal.h>
#include <stdlib.h>

// gcc ships these without their header.
int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                              void (*on_free)(const volatile void *));
int __sanitizer_get_ownership(const volatile void *block);
size_t __sanitizer_get_allocated_size(const volatile void *block);

/** The live host allocations of one call to `malloc` or `new`. */
typedef struct call_site {
    void *address;
    _Atomic long blocks;
    _Atomic long bytes;
} call_site;

/** The hooks can neither allocate nor lock, so the table is fixed. Further sites are not counted.
 */
static call_site sites[1 << 12];

static call_site *site_of(const volatile void *block)
{
    void *trace[2]; // The allocator, then its caller.
    if (__asan_get_alloc_stack((void *)block, trace, COUNT_OF(trace), NULL) < COUNT_OF(trace))
        return NULL;
    for (size_t tries = 0; tries < 16; tries++) {
        call_site *site = &sites[((uintptr_t)trace[1] + tries) % COUNT_OF(sites)];
        void *holder = site->address;
        if (!holder)
            holder = __sync_val_compare_and_swap(&site->address, NULL, trace[1]);
        if (!holder || holder == trace[1])
            return site;
    }
    return NULL;
}

static void count_block(const volatile void *block, long blocks, long bytes)
{
    call_site *site = site_of(block);
    if (site) {
        site->blocks += blocks;
        site->bytes += bytes;
    }
}

static void on_malloc(const volatile void *block, size_t size)
{
    if (!device_is_entered())
        count_block(block, 1, (long)size);
}

static void on_free(const volatile void *block)
{
    if (device_is_entered())
        return;
    if (__sanitizer_get_ownership(block)) {
        count_block(block, -1, -(long)__sanitizer_get_allocated_size(block));
        return;
    }
    HOLD_DEVICE(gpu, NULL);
    const region *array = memory_find(gpu->memory, (uintptr_t)block);
    if (array && array->kind != REGION_REGISTERED) {
        host_report_wrong_free(gpu, array, host_line());
        crash_with(gpu, SIGSEGV, NULL);
    }
}

void leaks_listen(void)
{
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}

/** What one line has left behind. */
typedef struct leak {
    ptx_position line;
    const char *place; /**< "device", "pinned", "managed" or "host". */
    uint64_t blocks;
    uint64_t bytes;
} leak;

typedef struct leak_list {
    leak *items;
    size_t count;
} leak_list;

/** Keeps the list in the order of the lines, which addresses would not give on every run. */
static void add_leak(leak_list *list, leak added)
{
    for (size_t i = 0; i < list->count; i++) {
        leak *known = &list->items[i];
        if (known->line.file == added.line.file && known->line.line == added.line.line &&
            known->place == added.place) {
            known->blocks += added.blocks;
            known->bytes += added.bytes;
            return;
        }
    }
    APPEND(list->items, list->count, added);
    for (size_t i = list->count - 1; i > 0 && list->items[i - 1].line.line > added.line.line; i--) {
        list->items[i] = list->items[i - 1];
        list->items[i - 1] = added;
    }
}

static void report_leak(device *gpu, const leak *left)
{
    const char *name = source_created_name(left->line);
    phrase what =
        name ? phrase_of("%s array `%s`", left->place, name) : phrase_of("%s memory", left->place);
    finding *note = finding_new(FINDING_NOTE, "leak", NULL, "%s is never freed", what.text);
    finding_at(note, left->line.file, left->line.line,
               "%s from here, of %s%s, %s still live at the end",
               name_amount(left->blocks, "allocation").text, name_amount(left->bytes, "byte").text,
               left->blocks > 1 ? " in all" : "", left->blocks > 1 ? "are" : "is");
    reporter_add(gpu->findings, (finding_key){.kind = "leak", .first = left->line}, note);
}

void leaks_report(device *gpu)
{
    leak_list list = {0};
    for (size_t i = 0; i < memory_region_count(gpu->memory); i++) {
        const region *array = memory_region(gpu->memory, i);
        const char *place = array->kind == REGION_PINNED    ? "pinned"
                            : array->kind == REGION_MANAGED ? "managed"
                                                            : "device";
        if (allocation_is_live(gpu, array) && array->source.declared.file)
            add_leak(&list, (leak){array->source.declared, place, 1, array->size});
    }
    // Only the user's own calls count: a library may keep what it allocates.
    for (size_t i = 0; i < COUNT_OF(sites); i++) {
        ptx_position line =
            sites[i].blocks > 0 ? host_line_of(sites[i].address) : (ptx_position){0};
        if (line.file)
            add_leak(&list,
                     (leak){line, "host", (uint64_t)sites[i].blocks, (uint64_t)sites[i].bytes});
    }
    for (size_t i = 0; i < list.count; i++)
        report_leak(gpu, &list.items[i]);
    free(list.items);
}
