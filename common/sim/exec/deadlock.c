#include "sim/exec/deadlock.h"
#include "base/text.h"
#include "sim/exec/sites.h"
#include <stdlib.h>

static uint64_t digest_path(const path *way)
{
    uint64_t digest = hash_mix(hash_mix((uintptr_t)way->at, way->lanes), way->state);
    if (!way->frame)
        return digest;
    for (const frame *each = way->frame; each; each = each->parent) {
        const decoded_function *code = each->function;
        digest = hash_mix(digest, (uintptr_t)each->call);
        for (slot row = code->first_kept; row < code->first_scratch;
             row += 1U + code->slots[row].is_wide)
            FOR_LANES_IN (lane, way->lanes & ~each->registers.unset[row])
                digest = hash_mix(digest,
                                  bank_get(&each->registers, row, lane, code->slots[row].is_wide));
    }
    uint32_t rows = (way->frame->base + way->frame->function->local_bytes) / 4;
    for (uint32_t row = 0; row < rows; row++)
        FOR_LANES_IN (lane, way->lanes)
            digest = hash_mix(digest, way->warp->stack.words[row][lane]);
    return digest;
}

uint64_t machine_digest(const machine *run)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < run->block_slot_count; i++) {
        for (const warp *each = run->block_slots[i]->warps;
             each < run->block_slots[i]->warps + run->warp_count; each++) {
            // A sum, since the order of a warp's paths means nothing.
            for (unsigned k = 0; k < each->path_count; k++)
                digest += digest_path(&each->paths[k]);
            digest = hash_mix(digest, each->live);
        }
    }
    return digest;
}

static waiter waiter_of(machine *run, const path *way)
{
    // A loop's label has the position of whatever comes before it, so name its first real work.
    path shown = *way;
    while (shown.at->kind == OP_JOIN)
        shown.at++;
    waiter made = {.by = event_of(run, &shown, way->lanes), .cause = WAIT_SPIN};
    if (way->state == PATH_AT_BARRIER)
        made.cause = WAIT_BARRIER;
    if (way->state == PATH_AT_WARP_SYNC) {
        made.cause = WAIT_WARP;
        made.members = way->frame->registers.words[way->at->in[0]][first_lane(way->lanes)];
    }
    return made;
}

void machine_deadlock(machine *run, const block_slot *only)
{
    waiter *threads = NULL;
    size_t count = 0;
    for (size_t i = 0; i < run->block_slot_count; i++) {
        const block_slot *block = run->block_slots[i];
        for (unsigned index = 0; index < run->warp_count && (!only || block == only); index++)
            for (unsigned k = 0; k < block->warps[index].path_count; k++)
                APPEND(threads, count, waiter_of(run, &block->warps[index].paths[k]));
    }
    run->end = LAUNCH_DEADLOCK;
    stop_event why = {run->end, threads, count,
                      .unstarted_blocks =
                          only ? 0 : extent_volume(run->config->grid) - run->next_block};
    if (!run->has_read_global)
        why.unstarted_blocks = 0;
    TELL(run, on_stop, &why);
    free(threads);
}
