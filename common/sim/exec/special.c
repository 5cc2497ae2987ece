#include "sim/exec/special.h"

enum { WORKSPACE_BYTES = 64 };

/** Cooperative groups find their grid barrier here, and trap if the address is 0. */
static uint64_t grid_workspace(const machine *run)
{
    region **kept = &run->owner->grid_workspace;
    if (!run->config->is_cooperative)
        return 0;
    if (!*kept || (*kept)->is_freed) {
        *kept = memory_allocate(run->symbols->memory, REGION_VARIABLE, WORKSPACE_BYTES);
        if (!*kept)
            return 0;
        region_fill(*kept, 0, 0, WORKSPACE_BYTES);
    }
    return (*kept)->address;
}

static uint32_t axis_of(extent value, unsigned axis)
{
    return axis == 0 ? value.x : axis == 1 ? value.y : value.z;
}

static uint32_t warp_wide_value(const machine *run, const warp *owner, special_register which)
{
    const launch *config = run->config;
    if (which < SPECIAL_BLOCK)
        return axis_of(config->block, which - SPECIAL_BLOCK_SIZE);
    if (which < SPECIAL_GRID_SIZE)
        return axis_of(owner->block->view.index, which - SPECIAL_BLOCK);
    if (which < SPECIAL_LANE)
        return axis_of(config->grid, which - SPECIAL_GRID_SIZE);
    switch (which) {
    case SPECIAL_WARP:
        return owner->index;
    case SPECIAL_WARP_SLOTS:
        return CARD_MULTIPROCESSOR_THREADS / WARP_SIZE;
    case SPECIAL_PROCESSOR:
        return (uint32_t)(owner->block->view.number % CARD_MULTIPROCESSORS);
    case SPECIAL_PROCESSORS:
        return CARD_MULTIPROCESSORS;
    case SPECIAL_GRID_ID:
        return (uint32_t)config->number;
    case SPECIAL_DYNAMIC_SHARED:
        return config->dynamic_shared_bytes;
    case SPECIAL_TOTAL_SHARED:
        return config->dynamic_shared_bytes + (uint32_t)config->kernel->shared_bytes;
    case SPECIAL_WORKSPACE_HIGH:
        return (uint32_t)(grid_workspace(run) >> 32);
    default:
        return (uint32_t)grid_workspace(run);
    }
}

static uint32_t value_of_lane(unsigned lane, special_register which)
{
    lane_mask below = lane_bit(lane) - 1;
    const uint32_t values[] = {
        lane, lane_bit(lane), below, below | lane_bit(lane), ~(below | lane_bit(lane)), ~below};
    return values[which - SPECIAL_LANE];
}

VECTORISED void special_fill(const machine *run, const warp *owner, special_register which,
                             uint32_t *out)
{
    if (which < SPECIAL_BLOCK_SIZE) {
        const uint32_t *indexes = &run->thread_indexes[which][(size_t)owner->index * WARP_SIZE];
        FOR_LANES (lane)
            out[lane] = indexes[lane];
    } else if (which >= SPECIAL_LANE && which <= SPECIAL_LANES_FROM) {
        FOR_LANES (lane)
            out[lane] = value_of_lane(lane, which);
    } else {
        uint32_t value = warp_wide_value(run, owner, which);
        FOR_LANES (lane)
            out[lane] = value;
    }
}
