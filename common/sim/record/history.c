#include "sim/record/history.h"

#include <string.h>

/** About 35 MB, and enough for every access of a block of a tiled matrix product. */
enum { CAPACITY = 1 << 16 };

void history_begin(history *self, const launch *config)
{
    table_clear(&self->arrays);
    self->arrays.record_size = sizeof(region);
    self->intervals.record_size = sizeof(uint32_t);
    self->config = config;
    self->total = 0;
    if (!self->ring)
        self->ring = sparse_map(CAPACITY * sizeof(history_entry));
}

void history_clear(history *self)
{
    table_clear(&self->arrays);
    table_clear(&self->intervals);
    sparse_unmap(self->ring, CAPACITY * sizeof(history_entry));
}

static uint32_t *interval_of(history *self, const block_view *block)
{
    return table_record(&self->intervals, &block->slot, sizeof block->slot);
}

void history_add_block(history *self, const block_view *block)
{
    *interval_of(self, block) = 0;
}

/** One description for an array, whichever block's copy of it is meant. */
static const region *description_of(history *self, const region *array)
{
    const uint64_t key[] = {array->address, array->kind, (uintptr_t)array->source.name};
    region *copy = table_record(&self->arrays, key, sizeof key);
    *copy = (region){.address = array->address,
                     .size = array->size,
                     .kind = array->kind,
                     .source = array->source};
    return copy;
}

static history_entry *add(history *self, const warp_event *by, const region *array, uint32_t size)
{
    history_entry *made = &self->ring[self->total++ % CAPACITY];
    *made = (history_entry){
        .site = by->site,
        .array = array ? description_of(self, array) : NULL,
        .block = by->block->number,
        .interval = *interval_of(self, by->block),
        .warp = by->warp,
        .lanes = by->lanes,
        .size = size,
    };
    return made;
}

void history_add_access(history *self, const warp_access *access)
{
    history_entry *made = add(self, &access->by, access->region, access->size);
    FOR_LANES_IN (lane, made->lanes) {
        made->offsets[lane] = (int64_t)access->offsets[lane];
        if (access->values && made->size <= sizeof *made->values)
            memcpy(&made->values[lane], access->values + lane * made->size, made->size);
        if (!access->values && is_never_written(access->region, access->offsets[lane], made->size))
            made->unset |= lane_bit(lane);
    }
}

void history_add_fault(history *self, const access_fault *fault)
{
    if (!fault->region || !fault->offsets)
        return;
    history_entry *made = add(self, &fault->by, fault->region, fault->size);
    made->is_fault = true;
    made->cause = fault->cause;
    FOR_LANES_IN (lane, made->lanes)
        made->offsets[lane] = (int64_t)fault->offsets[lane];
}

void history_add_barrier(history *self, const barrier_event *barrier)
{
    ++*interval_of(self, barrier->block);
    add(self, &barrier->arrivals[0].by, NULL, 0);
}

const history_entry *history_next(const history *self, const history_entry *previous)
{
    const history_entry *end = &self->ring[self->total % CAPACITY];
    if (!previous)
        return self->total == 0 ? NULL : self->total < CAPACITY ? self->ring : end;
    const history_entry *next = &self->ring[(previous - self->ring + 1) % CAPACITY];
    return next == end ? NULL : next;
}

unsigned lane_thread(lane_access at)
{
    return at.access->warp * WARP_SIZE + at.lane;
}

ptx_source_name access_view(const history *self, const history_entry *access)
{
    return array_view(self->config, access->array, access->size);
}

int64_t lane_element(const history *self, lane_access at)
{
    return element_at(self->config, at.access->array, at.access->offsets[at.lane], at.access->size)
        .flat;
}
