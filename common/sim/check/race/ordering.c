#include "sim/check/race/ordering.h"

#include "base/text.h"

#include <string.h>

typedef struct thread_order {
    knowledge known;  /**< Includes the block's, if it is not 0. */
    knowledge fenced; /**< What the thread had done and known at its last fence. */
} thread_order;

static stamp tick(ordering *self)
{
    return self->now += INT64_C(1) << STAMP_TIME_SHIFT;
}

void ordering_start(ordering *self)
{
    self->launch_start = tick(self);
}

void ordering_finish(ordering *self)
{
    for (size_t i = 0; i < self->slot_count; i++) {
        free(self->slots[i]->lane_barrier);
        free(self->slots[i]->threads);
        free(self->slots[i]);
    }
    free(self->slots);
    free(self->turns);
    knowledge_forget(&self->graph);
    *self = (ordering){.now = self->now, .graph = self->graph};
}

static void clear_threads(block_order *block)
{
    if (block->has_thread_knowledge)
        memset(block->threads, 0, STAMP_THREADS * sizeof *block->threads);
    block->has_thread_knowledge = false;
}

void ordering_start_block(ordering *self, const block_view *block)
{
    if (block->slot == self->slot_count)
        APPEND(self->slots, self->slot_count, allocate(1, sizeof(block_order)));
    block_order *started = self->slots[block->slot];
    started->number = block->number;
    started->barrier = tick(self);
    started->known = started->fenced = 0;
    started->has_finer_order = false;
    clear_threads(started);
    self->current = NULL;
}

void ordering_switch(ordering *self, const block_view *block)
{
    self->current = self->slots[block->slot];
    self->turn_start = tick(self);
}

void ordering_claim_turn(ordering *self)
{
    if (!self->turn_count || self->turns[self->turn_count - 1].start != self->turn_start)
        APPEND(self->turns, self->turn_count, (turn){self->turn_start, self->current->number});
}

uint64_t ordering_block_of(const ordering *self, stamp made)
{
    if (made >= self->turn_start)
        return self->current->number;
    size_t low = 0;
    for (size_t high = self->turn_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(self->turns[middle].start <= made ? &low : &high) = middle;
    }
    return self->turns[low].block;
}

static knowledge known_by(const block_order *block, unsigned thread)
{
    return block->has_thread_knowledge && block->threads[thread].known
               ? block->threads[thread].known
               : block->known;
}

static thread_order *thread_to_change(block_order *block, unsigned thread)
{
    if (!block->threads)
        block->threads = allocate(STAMP_THREADS, sizeof *block->threads);
    block->has_thread_knowledge = block->has_finer_order = true;
    return &block->threads[thread];
}

/** Adds to `pool` all that some lanes have acquired and fenced. */
static void pool_lanes(ordering *self, const warp_event *by, thread_order *pool)
{
    const block_order *block = self->current;
    FOR_LANES_IN (lane, block->has_thread_knowledge ? by->lanes : 0) {
        const thread_order *own = &block->threads[by->warp * WARP_SIZE + lane];
        pool->known = knowledge_join(&self->graph, pool->known, own->known);
        pool->fenced = knowledge_join(&self->graph, pool->fenced, own->fenced);
    }
}

static void give_lanes(ordering *self, const warp_event *by, thread_order pool)
{
    FOR_LANES_IN (lane, by->lanes)
        *thread_to_change(self->current, by->warp * WARP_SIZE + lane) = pool;
}

/** What some lanes have done so far and what they know, as one thing to pass on. */
static knowledge snapshot(ordering *self, const warp_event *by, knowledge known)
{
    const block_order *block = self->current;
    stamp warp_time = block->warp_barrier[by->warp];
    FOR_LANES_IN (lane, block->lane_barrier ? by->lanes : 0) {
        stamp met = block->lane_barrier[by->warp * WARP_SIZE + lane][lane];
        warp_time = met > warp_time ? met : warp_time;
    }
    bool is_block_scope = by->site->traits & SITE_BLOCK_SCOPE;
    fact done = {block->number, by->warp,       by->lanes,     tick(self),
                 warp_time,     block->barrier, is_block_scope};
    return knowledge_add(&self->graph, known, done);
}

void ordering_barrier(ordering *self, const barrier_event *barrier)
{
    block_order *block = self->current;
    thread_order pool = {block->known, block->fenced};
    for (size_t i = 0; i < barrier->arrival_count; i++) {
        pool_lanes(self, &barrier->arrivals[i].by, &pool);
        if (!barrier->is_whole_block)
            pool.known = snapshot(self, &barrier->arrivals[i].by, pool.known);
    }
    if (!barrier->is_whole_block) {
        for (size_t i = 0; i < barrier->arrival_count; i++)
            give_lanes(self, &barrier->arrivals[i].by, pool);
        return;
    }
    block->known = pool.known;
    block->fenced = pool.fenced;
    block->barrier = tick(self);
    block->has_finer_order = pool.known != 0;
    clear_threads(block);
}

VECTORISED static void meet_in_part(block_order *block, const warp_event *by, stamp now)
{
    if (!block->lane_barrier)
        block->lane_barrier = allocate(STAMP_THREADS, sizeof *block->lane_barrier);
    stamp(*rows)[WARP_SIZE] = block->lane_barrier + (size_t)by->warp * WARP_SIZE;
    stamp pooled[WARP_SIZE];
    FOR_LANES (lane)
        pooled[lane] = by->lanes & lane_bits[lane] ? now : 0;
    FOR_LANES_IN (member, by->lanes)
        FOR_LANES (lane)
            pooled[lane] = rows[member][lane] > pooled[lane] ? rows[member][lane] : pooled[lane];
    FOR_LANES_IN (member, by->lanes)
        FOR_LANES (lane)
            rows[member][lane] = pooled[lane];
}

void ordering_warp_sync(ordering *self, const warp_event *by)
{
    block_order *block = self->current;
    block->has_finer_order = true;
    if (by->lanes == ALL_LANES)
        block->warp_barrier[by->warp] = tick(self);
    else
        meet_in_part(block, by, tick(self));
    thread_order pool = {0};
    pool_lanes(self, by, &pool);
    if (pool.known || pool.fenced)
        give_lanes(self, by, pool);
}

void ordering_fence(ordering *self, const warp_event *by)
{
    block_order *block = self->current;
    FOR_LANES_IN (lane, by->lanes) {
        unsigned thread = by->warp * WARP_SIZE + lane;
        warp_event alone = *by;
        alone.lanes = lane_bit(lane);
        thread_order *own = thread_to_change(block, thread);
        // A fence of the block alone must not take the place of a wider one.
        knowledge wider = by->site->traits & SITE_BLOCK_SCOPE ? own->fenced : 0;
        own->fenced =
            knowledge_join(&self->graph, wider, snapshot(self, &alone, known_by(block, thread)));
    }
}

void ordering_release(ordering *self, unsigned thread, knowledge *flag)
{
    const block_order *block = self->current;
    knowledge own = block->has_thread_knowledge ? block->threads[thread].fenced : 0;
    *flag = knowledge_join(&self->graph, knowledge_join(&self->graph, *flag, block->fenced), own);
}

void ordering_acquire(ordering *self, unsigned thread, knowledge flag)
{
    knowledge before = known_by(self->current, thread);
    knowledge after = knowledge_join(&self->graph, before, flag);
    if (after != before)
        thread_to_change(self->current, thread)->known = after;
}

bool ordering_precedes(ordering *self, stamp earlier, bool is_shared, unsigned thread)
{
    const block_order *block = self->current;
    uint64_t its_block = is_shared ? block->number : ordering_block_of(self, earlier);
    unsigned its_thread = stamp_thread(earlier);
    if (its_block == block->number) {
        if (its_thread == thread || earlier < block->barrier)
            return true;
        if (its_thread / WARP_SIZE == thread / WARP_SIZE &&
            (earlier < block->warp_barrier[thread / WARP_SIZE] ||
             (block->lane_barrier &&
              earlier < block->lane_barrier[thread][its_thread % WARP_SIZE])))
            return true;
    }
    knowledge known = known_by(block, thread);
    return known && knowledge_covers(&self->graph, known,
                                     (stamped_access){its_block, its_thread, earlier,
                                                      its_block == block->number});
}
