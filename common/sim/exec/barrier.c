#include "sim/exec/barrier.h"

#include "base/text.h"
#include "sim/exec/sites.h"
#include "sim/exec/taint.h"

void barrier_clear(barrier *self)
{
    for (size_t i = 0; i < self->arrival_count; i++)
        self->came[self->arrivals[i].by.warp] = 0;
    self->arrival_count = 0;
    self->threads = self->votes = 0;
}

/** A counted barrier counts 32 threads for each warp whose live lanes have all come. */
static bool is_complete(const machine *run, const block_slot *owner, const barrier *self)
{
    if (!self->expected)
        return self->threads >= owner->live;
    unsigned count = 0;
    for (unsigned index = 0; index < run->warp_count; index++)
        if (self->came[index] && !(owner->warps[index].live & ~self->came[index]))
            count += WARP_SIZE;
    return count >= self->expected ||
           (self->expected >= run->threads && self->threads >= owner->live);
}

static void let_go(path *way, const barrier *self)
{
    const op *at = way->at;
    if (at->out[0]) {
        bool truth = at->mode == BARRIER_AND ? self->votes == self->threads : self->votes > 0;
        lane_value result = {.bits = at->mode == BARRIER_COUNT ? self->votes
                                     : truth                   ? UINT32_MAX
                                                               : 0};
        FOR_LANES_IN (lane, way->lanes)
            register_write(way->frame, at->out[0], lane, result);
    }
    way->state = PATH_READY;
    way->at++;
}

static void open_if_complete(machine *run, block_slot *owner, uint32_t number)
{
    barrier *self = &owner->barriers[number];
    if (!is_complete(run, owner, self))
        return;
    unsigned waited = 0;
    for (warp *each = owner->warps; each < owner->warps + run->warp_count; each++) {
        for (path *way = each->paths; way < each->paths + each->path_count; way++) {
            if (way->state == PATH_AT_BARRIER && way->barrier == number) {
                waited += lane_count(way->lanes);
                let_go(way, self);
            }
        }
    }
    barrier_event opened = {&owner->view,
                            self->arrivals,
                            self->arrival_count,
                            waited == owner->live,
                            self->is_aligned && !self->expected,
                            self->expected ? 0 : owner->exited};
    TELL(run, on_barrier, &opened);
    owner->exited = 0;
    owner->was_released = true;
    barrier_clear(self);
}

void barrier_arrive(machine *run, path *by)
{
    const op *at = by->at;
    const bank *registers = &by->frame->registers;
    block_slot *owner = by->warp->block;
    uint32_t number = registers->words[at->in[0]][first_lane(by->lanes)] % CARD_BLOCK_BARRIERS;
    barrier *self = &owner->barriers[number];

    self->is_aligned = at->is_aligned && (self->is_aligned || !self->threads);
    self->expected = registers->words[at->in[1]][first_lane(by->lanes)];
    self->threads += lane_count(by->lanes);
    self->came[by->warp->index] |= by->lanes;
    if (at->in[2]) {
        taint_use(run, by, at->in[2], USE_BRANCH);
        self->votes += lane_count(lanes_where(registers->words[at->in[2]]) & by->lanes);
    }
    if (self->arrival_count == self->capacity)
        self->arrivals = grow(self->arrivals, self->capacity++, sizeof *self->arrivals);
    self->arrivals[self->arrival_count++] =
        (waiter){.by = event_of(run, by, by->lanes), .cause = WAIT_BARRIER};

    if (at->mode == BARRIER_ARRIVE) {
        by->at++;
    } else {
        by->state = PATH_AT_BARRIER;
        by->barrier = number;
    }
    open_if_complete(run, owner, number);
}

void barriers_recount(machine *run, block_slot *owner)
{
    for (uint32_t number = 0; number < CARD_BLOCK_BARRIERS && owner->live; number++)
        if (owner->barriers[number].threads)
            open_if_complete(run, owner, number);
}
