#include "sim/memory/memory.h"

#include <criterion/criterion.h>

typedef struct counted {
    region_note note;
    int releases;
} counted;

static void release_once(region_note *note)
{
    ((counted *)note)->releases++;
}

static void release_twice(region_note *note)
{
    ((counted *)note)->releases += 2;
}

Test(regions, each_owner_finds_its_own_note_until_it_is_released)
{
    memory *device = memory_create(1 << 20);
    region *array = memory_allocate(device, REGION_DEVICE, 16);
    counted first = {0};
    counted second = {0};
    region_add_note(array, &first.note, release_once);
    region_add_note(array, &second.note, release_twice);
    cr_expect_eq(region_note_of(array, release_once), &first);
    region_drop_note(array, &first.note);
    cr_expect_null(region_note_of(array, release_once));
    cr_expect_eq(region_note_of(array, release_twice), &second);
    memory_free(device, array, (ptx_position){0});
    cr_expect_eq(second.releases, 2);
    memory_destroy(device);
    cr_expect(first.releases == 1 && second.releases == 2);
}

Test(regions, a_walk_over_the_live_ones_may_free_them)
{
    memory *device = memory_create(1 << 20);
    for (uint64_t size = 1; size <= 5; size++)
        memory_allocate(device, REGION_DEVICE, size);
    for (region *each = memory_first_live(device); each; each = each->next_live)
        if (each->size % 2)
            memory_free(device, each, (ptx_position){0});
    memory_allocate(device, REGION_DEVICE, 6);
    uint64_t sizes = 0;
    for (region *each = memory_first_live(device); each; each = each->next_live)
        sizes = 10 * sizes + each->size;
    cr_expect_eq(sizes, 246);
    memory_destroy(device);
}

Test(regions, two_devices_in_one_process_both_have_managed_memory)
{
    memory *devices[] = {memory_create(1 << 20), memory_create(1 << 20)};
    for (uint8_t i = 0; i < 2; i++) {
        region *managed = memory_allocate(devices[i], REGION_MANAGED, 64);
        cr_assert_not_null(managed);
        region_fill(managed, 0, i, 64);
    }
    for (uint8_t i = 0; i < 2; i++) {
        cr_expect_eq(*(const uint8_t *)(uintptr_t)memory_first_live(devices[i])->address, i);
        memory_destroy(devices[i]);
    }
}
