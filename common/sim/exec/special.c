#include "sim/exec/special.h"

#include "sim/exec/machine.h"

#include <string.h>

enum { WARP_SLOTS = 64, WORKSPACE_BYTES = 64 };

static const char *const names[SPECIAL_UNKNOWN] = {
    "%tid.x",           "%tid.y",       "%tid.z",
    "%ntid.x",          "%ntid.y",      "%ntid.z",
    "%ctaid.x",         "%ctaid.y",     "%ctaid.z",
    "%nctaid.x",        "%nctaid.y",    "%nctaid.z",
    "%laneid",          "%lanemask_eq", "%lanemask_lt",
    "%lanemask_le",     "%lanemask_gt", "%lanemask_ge",
    "%warpid",          "%nwarpid",     "%smid",
    "%nsmid",           "%gridid",      "%dynamic_smem_size",
    "%total_smem_size", "%envreg1",     "%envreg2",
};

special_register special_named(const char *name)
{
    special_register found = SPECIAL_THREAD;
    while (found < SPECIAL_UNKNOWN && strcmp(names[found], name) != 0)
        found++;
    return found;
}

/** Cooperative groups find their grid barrier here, and trap if the address is 0. */
static uint64_t grid_workspace(const machine *run)
{
    program *code = run->code;
    if (!run->config->is_cooperative)
        return 0;
    if (!code->grid_workspace || code->grid_workspace->is_freed) {
        code->grid_workspace = memory_allocate(code->memory, REGION_VARIABLE, WORKSPACE_BYTES);
        if (!code->grid_workspace)
            return 0;
        region_fill(code->grid_workspace, 0, 0, WORKSPACE_BYTES);
    }
    return code->grid_workspace->address;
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
        return WARP_SLOTS;
    case SPECIAL_PROCESSOR:
        return (uint32_t)(owner->block->view.number % CARD_MULTIPROCESSORS);
    case SPECIAL_PROCESSORS:
        return CARD_MULTIPROCESSORS;
    case SPECIAL_GRID_ID:
        return (uint32_t)run->serial;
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

static uint32_t lane_value(unsigned lane, special_register which)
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
            out[lane] = lane_value(lane, which);
    } else {
        uint32_t value = warp_wide_value(run, owner, which);
        FOR_LANES (lane)
            out[lane] = value;
    }
}
