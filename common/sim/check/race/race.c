/** @file
 *  Finds data races by happens-before, so that a verdict does not depend on the schedule.
 *
 *  Every access gets a stamp of its time, site and thread (ordering.h). Each cell of an array keeps
 *  the stamps of its last write, two unordered reads and two atomics (shadow.h). A new access is
 *  compared with the stamps that it could conflict with, by three tests of rising cost:
 *
 *  1. is_plainly_ordered(): the stamp is the same thread's, or older than a barrier or the launch.
 *  2. is_excused(): the pair is allowed, as two atomics are, or two writes of one value.
 *  3. ordering_precedes(): a `__syncwarp`, or a chain of fences and flags, lies between them.
 *
 *  A pair that fails all three goes to report.h. These invariants keep the common case short:
 *
 *  - Time only grows, also from launch to launch. So tables are never cleared: a stamp from before
 *    the launch, or for shared memory from before the block's last barrier, is stale.
 *  - No stamp in a table is later than the table's `latest`, so a stale table is skipped whole.
 *  - A shared read is only listed, not stamped, while no write or atomic that it could conflict
 *    with has come since the barrier. The first that comes stamps the list before it is checked.
 *  - A row that has one stamp stands for neighbouring lanes of one access. */
#include "base/text.h"
#include "sim/check/race/report.h"

typedef struct stamped_site {
    const site *site;
    stamp interval; /**< The barrier since which it last ran. */
    uint64_t place; /**< Grows with the order in which sites first ran since that barrier. */
} stamped_site;

typedef struct race {
    checker base;
    ordering order;
    uint64_t last_place;
    race_log log;
} race;

/** How an access takes part. */
typedef enum role {
    ROLE_READ,
    ROLE_TOLERANT_READ, /**< An atomic load, or the seed of a compare-and-swap loop. */
    ROLE_POLL,          /**< Of a volatile global word: it races with nothing. */
    ROLE_WRITE,
    ROLE_FLAG_WRITE, /**< To a volatile global word, which atomics may watch. */
    ROLE_UPDATE,
} role;

/** Stamps that are plainly ordered before a thread's access, for the price of a few comparisons. */
typedef struct ordered_times {
    stamp stale;   /**< All before this. */
    stamp own;     /**< From here on they are the current block's. */
    stamp barrier; /**< The current block's before this. */
} ordered_times;

/** One warp's access, while it is checked. */
typedef struct inspection {
    race *checker;
    const warp_access *access;
    shadow *cells;
    ordered_times ordered;
    stamp first; /**< Lane 0's. */
    role role;
    bool is_shared;
    unsigned tables; /**< A bit for each table that may hold a conflicting access. */
} inspection;

INLINED stamped_site *site_numbered(const race *self, uint32_t number)
{
    return (stamped_site *)self->base.by_site + number;
}

static role role_of(const site *where, bool is_shared)
{
    bool is_global_volatile = where->traits & SITE_VOLATILE && !is_shared;
    // The toolkit's headers use volatile where newer code would use a relaxed atomic.
    bool is_atomic = where->traits & SITE_ATOMIC || (is_global_volatile && where->in_library);
    if (where->kind != ACCESS_READ)
        return is_atomic ? ROLE_UPDATE : is_global_volatile ? ROLE_FLAG_WRITE : ROLE_WRITE;
    if (is_global_volatile && where->traits & SITE_DECIDES)
        return ROLE_POLL;
    return is_atomic || where->traits & SITE_SEEDS_CAS ? ROLE_TOLERANT_READ : ROLE_READ;
}

INLINED bool is_plainly_ordered(ordered_times ordered, stamp earlier, stamp thread)
{
    return (earlier < ordered.stale) |
           ((earlier >= ordered.own) &
            ((earlier < ordered.barrier) | ((earlier & (STAMP_THREADS - 1)) == thread)));
}

/** Whether a lane stores what the earlier write did: one of this same instruction, or in memory. */
static bool writes_same_value(const inspection *self, unsigned lane, uint64_t cell, stamp earlier)
{
    const warp_access *access = self->access;
    uint64_t start = cell << self->cells->shift;
    uint64_t within = start - access->offsets[lane];
    uint64_t other = (uint64_t)(earlier - self->first);
    const uint8_t *before = access->region->bytes + start;
    if (other < lane && access->by.lanes & lane_bit((unsigned)other) &&
        access->offsets[other] == access->offsets[lane])
        before = access->values + other * access->size + within;
    const uint8_t *now = access->values + (size_t)lane * access->size + within;
    unsigned differs = 0;
    for (size_t at = 0; at < (size_t)1 << self->cells->shift; at++)
        differs |= before[at] ^ now[at];
    return !differs;
}

/** Whoever looks at what the latest atomic on a word returned has seen all those before it. */
static bool follows_updates(const inspection *self, uint64_t cell, unsigned thread)
{
    const shadow *cells = self->cells;
    stamp latest = shadow_get(cells, FIRST_UPDATE, cell);
    stamp other = cells->rows[OTHER_UPDATE] ? shadow_get(cells, OTHER_UPDATE, cell) : 0;
    if (other >> STAMP_TIME_SHIFT >= latest >> STAMP_TIME_SHIFT)
        latest = other;
    return site_numbered(self->checker, stamp_site(latest))->site->traits & SITE_USED &&
           (is_plainly_ordered(self->ordered, latest, thread) ||
            ordering_precedes(&self->checker->order, latest, self->is_shared, thread));
}

static bool is_excused(const inspection *self, unsigned lane, uint64_t cell, stamp earlier)
{
    const site *other = site_numbered(self->checker, stamp_site(earlier))->site;
    role its_role = role_of(other, self->is_shared);
    if (self->role == ROLE_UPDATE && its_role == ROLE_UPDATE)
        return !((other->traits | self->access->by.site->traits) & SITE_BLOCK_SCOPE) ||
               ordering_block_of(&self->checker->order, earlier) == self->access->by.block->number;
    if (its_role == ROLE_UPDATE)
        return self->role == ROLE_FLAG_WRITE ||
               follows_updates(self, cell, stamp_thread(self->first + lane));
    if (self->role == ROLE_UPDATE)
        return its_role == ROLE_TOLERANT_READ || its_role == ROLE_FLAG_WRITE;
    if (self->role == ROLE_TOLERANT_READ || its_role == ROLE_TOLERANT_READ)
        return self->role == ROLE_FLAG_WRITE || its_role == ROLE_FLAG_WRITE;
    // CUB works in place by publishing a tile's result once it has read the tile, without a fence.
    if (!self->is_shared && other->kind == ACCESS_READ && other->in_library &&
        self->access->by.site->in_library &&
        ordering_block_of(&self->checker->order, earlier) < self->access->by.block->number)
        return true;
    return self->access->values && other->kind == ACCESS_WRITE &&
           writes_same_value(self, lane, cell, earlier);
}

static __attribute__((noinline)) bool conflicts(const inspection *self, unsigned lane,
                                                uint64_t cell, stamp earlier)
{
    if (is_excused(self, lane, cell, earlier) ||
        ordering_precedes(&self->checker->order, earlier, self->is_shared,
                          stamp_thread(self->first + lane)))
        return false;
    const stamped_site *own = site_numbered(self->checker, self->access->by.site->id);
    const stamped_site *other = site_numbered(self->checker, stamp_site(earlier));
    race_report(&self->checker->log,
                &(conflict){&self->checker->order, self->access, lane, self->cells, cell, earlier,
                            other->site, own->place < other->place});
    return true;
}

/** Keeps a read or an update: in place of the first if that precedes it, else beside it. */
INLINED void keep_shared_access(const inspection *self, shadow_table first, uint64_t cell,
                                stamp made)
{
    ordering *order = &self->checker->order;
    stamp kept = shadow_get(self->cells, first, cell);
    unsigned thread = stamp_thread(made);
    bool replaces = is_plainly_ordered(self->ordered, kept, thread) ||
                    (order->current->has_finer_order && first == FIRST_READ &&
                     ordering_precedes(order, kept, self->is_shared, thread));
    if (!replaces)
        shadow_to_write(self->cells, first + 1, order->now);
    *shadow_cell(self->cells, replaces ? first : first + 1, cell) = made;
}

static shadow_table table_of(role taken)
{
    return taken == ROLE_UPDATE ? FIRST_UPDATE : taken >= ROLE_WRITE ? LAST_WRITE : FIRST_READ;
}

static void check_each_lane(const inspection *self, lane_mask lanes)
{
    const warp_access *access = self->access;
    shadow *cells = self->cells;
    shadow_table own = table_of(self->role);
    uint64_t width = access->size >> cells->shift;
    FOR_LANES_IN (lane, lanes) {
        stamp made = self->first + lane;
        uint64_t start = access->offsets[lane] >> cells->shift;
        bool has_raced = false;
        for (uint64_t cell = start; cell < start + width; cell++) {
            for (unsigned left = self->tables; left && !has_raced; left &= left - 1) {
                stamp earlier = shadow_get(cells, (shadow_table)__builtin_ctz(left), cell);
                has_raced = !is_plainly_ordered(self->ordered, earlier, stamp_thread(made)) &&
                            conflicts(self, lane, cell, earlier);
            }
            if (own == LAST_WRITE)
                *shadow_cell(cells, own, cell) = made;
            else
                keep_shared_access(self, own, cell, made);
        }
    }
}

/** Checks and stamps a row of neighbouring cells at once, unless one needs a closer look. */
INLINED bool check_row(const inspection *self, unsigned first_lane_of_row)
{
    shadow *cells = self->cells;
    const ordered_times ordered = self->ordered;
    const stamp first = self->first + first_lane_of_row;
    const stamp first_thread = stamp_thread(first);
    shadow_table own = table_of(self->role);
    uint64_t start = self->access->offsets[first_lane_of_row] >> cells->shift;
    bool is_whole_row = start % ROW_LANES == 0;
    stamp unordered = 0;
    for (unsigned left = self->tables | 1U << own; left; left &= left - 1) {
        shadow_table which = (shadow_table)__builtin_ctz(left);
        stamp row = cells->rows[which][start / ROW_LANES];
        if (is_whole_row && row != SPLIT_ROW) {
            unordered |= !is_plainly_ordered(ordered, row, first_thread);
            continue;
        }
        shadow_cell(cells, which, start + ROW_LANES - 1);
        const stamp *earlier = shadow_cell(cells, which, start);
        _Pragma("GCC unroll 1") for (stamp lane = 0; lane < ROW_LANES; lane++) unordered |=
            is_plainly_ordered(ordered, earlier[lane], first_thread + lane) ? 0 : earlier[lane];
    }
    if (unordered)
        return false;
    if (is_whole_row)
        cells->rows[own][start / ROW_LANES] = first;
    for (stamp lane = 0; lane < ROW_LANES && !is_whole_row; lane++)
        cells->cells[own][start + (uint64_t)lane] = first + lane;
    return true;
}

static void enter_deferred_reads(const inspection *self)
{
    shadow *cells = self->cells;
    shadow_to_write(cells, FIRST_READ, self->checker->order.now);
    for (const deferred_read *read = cells->deferred;
         read < cells->deferred + cells->deferred_count; read++)
        FOR_LANES_IN (lane, read->lanes)
            for (uint64_t at = 0; at < read->size; at += UINT64_C(1) << cells->shift)
                keep_shared_access(self, FIRST_READ, (read->offsets[lane] + at) >> cells->shift,
                                   read->first + lane);
    cells->deferred_count = 0;
}

/** Between two barriers a shared array is mostly only read. Such reads are just listed, and the
 *  list is thrown away at the barrier. Says whether this access was one of them. */
INLINED bool defer_read(const inspection *self)
{
    shadow *cells = self->cells;
    if (cells->deferred_count && cells->deferred[0].first < self->ordered.stale)
        cells->deferred_count = 0;
    bool defers =
        self->role < ROLE_WRITE && cells->latest[LAST_WRITE] < self->ordered.stale &&
        (self->role == ROLE_TOLERANT_READ || cells->latest[FIRST_UPDATE] < self->ordered.stale);
    if (cells->deferred_count && (!defers || cells->deferred_count == MOST_DEFERRED_READS))
        enter_deferred_reads(self);
    if (!defers)
        return false;
    shadow_defer(cells, self->access, self->first);
    return true;
}

/** The tables that are not stale, of those that an access in this role can conflict with. */
INLINED unsigned tables_to_check(const inspection *self)
{
    enum { WRITES = 1 << LAST_WRITE, READS = 3 << FIRST_READ, UPDATES = 3 << FIRST_UPDATE };
    static const unsigned by_role[] = {
        [ROLE_READ] = WRITES | UPDATES,          [ROLE_TOLERANT_READ] = WRITES,
        [ROLE_WRITE] = WRITES | READS | UPDATES, [ROLE_FLAG_WRITE] = WRITES | READS,
        [ROLE_UPDATE] = WRITES | READS,
    };
    const shadow *cells = self->cells;
    unsigned live = 0;
    for (shadow_table which = 0; which < SHADOW_TABLES; which++)
        live |= (unsigned)(cells->latest[which] >= self->ordered.stale) << which;
    return live & (by_role[self->role] |
                   (self->role == ROLE_UPDATE && cells->has_block_atomics ? UPDATES : 0));
}

static void acquire_flags(const inspection *self)
{
    const warp_access *access = self->access;
    FOR_LANES_IN (lane, self->cells->flags ? access->by.lanes : 0)
        ordering_acquire(&self->checker->order, stamp_thread(self->first + lane),
                         *shadow_flag(self->cells, access->offsets[lane]));
}

static void release_flags(const inspection *self)
{
    const warp_access *access = self->access;
    ordering *order = &self->checker->order;
    if (access->by.site->traits & SITE_RELEASES)
        ordering_fence(order, &access->by);
    FOR_LANES_IN (
        lane, order->current->has_thread_knowledge || order->current->fenced ? access->by.lanes : 0)
        ordering_release(order, stamp_thread(self->first + lane),
                         shadow_flag(self->cells, access->offsets[lane]));
}

INLINED void check(inspection *self)
{
    const warp_access *access = self->access;
    if (self->is_shared && defer_read(self))
        return;
    if (!self->is_shared)
        ordering_claim_turn(&self->checker->order);
    self->cells->has_block_atomics |=
        !self->is_shared && access->by.site->traits & SITE_BLOCK_SCOPE;
    shadow_to_write(self->cells, table_of(self->role), self->checker->order.now);
    self->tables = tables_to_check(self);
    if (!is_in_rows(access) || access->size >> self->cells->shift != 1) {
        check_each_lane(self, access->by.lanes);
        return;
    }
    for (unsigned start = 0; start < WARP_SIZE; start += ROW_LANES)
        if (!check_row(self, start))
            check_each_lane(self, (lane_bit(ROW_LANES) - 1) << start);
}

INLINED ordering *order_for(observer *base, const block_view *block)
{
    ordering *order = &((race *)base)->order;
    if (order->current != order->slots[block->slot])
        ordering_switch(order, block);
    return order;
}

INLINED stamp first_stamp(const ordering *order, const warp_access *access)
{
    return order->now | (stamp)access->by.site->id << STAMP_THREAD_BITS |
           (stamp)access->by.warp * WARP_SIZE;
}

VECTORISED static void inspect(race *self, const warp_access *access)
{
    // Of the lanes that make a hoisted read, nearly always the block's first is the one to keep it.
    warp_access narrowed;
    if (access->by.site->traits & SITE_SPECULATIVE && lane_count(access->by.lanes) > 1) {
        if (access->by.warp || !(access->by.lanes & 1))
            return;
        narrowed = *access;
        narrowed.by.lanes = 1;
        access = &narrowed;
    }
    ordering *order = order_for(&self->base.observer, access->by.block);
    const site *where = access->by.site;
    stamp barrier = order->current->barrier;
    stamped_site *known = site_numbered(self, where->id);
    if (known->interval != barrier)
        *known = (stamped_site){where, barrier, ++self->last_place};

    bool is_shared = access->region->kind == REGION_SHARED;
    inspection look = {
        .checker = self,
        .access = access,
        .cells = shadow_of(access->region, access->size, order->launch_start),
        .ordered = is_shared ? (ordered_times){barrier, barrier, barrier}
                             : (ordered_times){order->launch_start, order->turn_start, barrier},
        .first = first_stamp(order, access),
        .role = role_of(where, is_shared),
        .is_shared = is_shared,
    };
    bool is_flag = where->traits & (SITE_ATOMIC | SITE_VOLATILE);
    if (is_flag && where->kind != ACCESS_WRITE)
        acquire_flags(&look);
    if (look.role != ROLE_POLL)
        check(&look);
    if (is_flag && where->kind != ACCESS_READ)
        release_flags(&look);
}

/** A plain read of shared memory that is like those just before it goes straight on their list. */
VECTORISED static void on_access(observer *base, const warp_access *access)
{
    race *self = (race *)base;
    const site *where = access->by.site;
    const block_order *block = self->order.current;
    shadow *cells = region_note_of(access->region, shadow_release);
    // Any write since the barrier would have emptied the list.
    if (cells && cells->deferred_count - 1 < MOST_DEFERRED_READS - 1 &&
        block == self->order.slots[access->by.block->slot] &&
        cells->deferred[0].first >= block->barrier &&
        site_numbered(self, where->id)->interval == block->barrier && where->kind == ACCESS_READ &&
        !(where->traits & (SITE_ATOMIC | SITE_VOLATILE | SITE_SPECULATIVE | SITE_SEEDS_CAS)) &&
        cells->latest[FIRST_UPDATE] < block->barrier && access->size >> cells->shift)
        shadow_defer(cells, access, first_stamp(&self->order, access));
    else
        inspect(self, access);
}

static void on_launch(observer *base, const launch *config)
{
    race *self = (race *)base;
    self->base.config = config;
    self->log.checker = &self->base;
    ordering_start(&self->order);
}

static void on_launch_end(observer *base, UNUSED const launch_result *result)
{
    race_conclude(&((race *)base)->log);
    ordering_finish(&((race *)base)->order);
}

static void on_block(observer *base, const block_view *block, UNUSED region *shared,
                     UNUSED size_t count)
{
    ordering_start_block(&((race *)base)->order, block);
}

static void on_barrier(observer *base, const barrier_event *barrier)
{
    ordering_barrier(order_for(base, barrier->block), barrier);
}

static void on_warp_sync(observer *base, const warp_event *by, bool orders_memory)
{
    if (orders_memory)
        ordering_warp_sync(order_for(base, by->block), by);
}

static void on_fence(observer *base, const warp_event *by)
{
    ordering_fence(order_for(base, by->block), by);
}

const checker_class race_checker = {sizeof(race),
                                    .callbacks = {.ignores = 1 << CLASS_READ_ONLY,
                                                  .on_launch = on_launch,
                                                  .on_launch_end = on_launch_end,
                                                  .on_block = on_block,
                                                  .on_access = on_access,
                                                  .on_barrier = on_barrier,
                                                  .on_warp_sync = on_warp_sync,
                                                  .on_fence = on_fence},
                                    .site_size = sizeof(stamped_site)};
