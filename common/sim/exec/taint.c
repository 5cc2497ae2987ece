#include "sim/exec/taint.h"

#include "base/text.h"

enum { STAGE_BITS = 2 };

static const unset_origin *origin_numbered(const machine *run, uint32_t origin)
{
    return run->owner->origins[(origin >> STAGE_BITS) - 1];
}

uint32_t origin_here(machine *run, const path *by, unsigned lane, const unset_origin *what)
{
    site_state *here = site_of(run, by);
    const origin_record *last = here->last_origin;
    if (last && last->launch == run->serial && last->public.cause == what->cause &&
        last->public.memory.address == what->memory.address &&
        last->public.memory.source.name == what->memory.source.name)
        return last->number << STAGE_BITS;

    struct executor *owner = run->owner;
    const uint64_t key[] = {here->public.id, run->serial, what->cause, what->memory.address,
                            (uintptr_t)what->memory.source.name};
    origin_record *known = table_record(&owner->origin_records, key, sizeof key);
    if (!known->number) {
        APPEND(owner->origins, owner->origin_count, &known->public);
        *known = (origin_record){*what, run->serial, (uint32_t)owner->origin_count};
        known->public.site = &here->public;
        known->public.block = by->warp->block->view.number;
        known->public.thread = by->warp->index * WARP_SIZE + lane;
        known->public.config = *run->config;
        known->public.config.arguments =
            arena_copy(&owner->arena, run->config->arguments, run->kernel->parameter_bytes);
    }
    here->last_origin = known;
    return known->number << STAGE_BITS;
}

/** The local variable that holds a byte of the frame, which is otherwise nameless. */
static void name_local(const machine *run, unset_origin *read)
{
    const local_object *object = &run->owner->objects[local_number(read->memory.address)];
    const local_object *end = run->owner->objects + run->owner->object_count;
    uint64_t at = object->offset + read->offset;
    for (const local_object *part = object + 1;
         !read->memory.source.name && part < end && part->source.name; part++) {
        if (at - part->offset < part->size) {
            read->memory.source = part->source;
            read->memory.size = part->size;
            read->offset = at - part->offset;
        }
    }
}

lane_value region_value(machine *run, const path *by, unsigned lane, const region *source,
                        uint64_t offset, unsigned size)
{
    bool is_local_object = source->kind == REGION_LOCAL;
    lane_value value =
        is_local_object ? stack_read(&by->warp->stack,
                                     local_offset(source->address) + (uint32_t)offset, size, lane)
                        : (lane_value){read_bytes(source->bytes + offset, size),
                                       region_unset_at(source, offset, size)};
    if (!value.unset.bits || value.unset.origin)
        return value;
    unset_origin read = {.cause = ORIGIN_MEMORY, .offset = offset, .size = size};
    if (is_local_object) {
        read.memory = (region){.address = source->address,
                               .size = source->size,
                               .kind = source->kind,
                               .source = source->source};
        name_local(run, &read);
    } else {
        read.memory = *source;
    }
    value.unset.origin = origin_here(run, by, lane, &read);
    value.bits ^= (value.bits ^ unset_pattern(offset, size)) & value.unset.bits;
    return value;
}

static uint32_t register_origin(machine *run, const path *by, unsigned lane, const char *name)
{
    unset_origin variable = {.cause = ORIGIN_REGISTER, .memory.source.name = name};
    return origin_here(run, by, lane, &variable);
}

unset_value register_unset(machine *run, const path *by, slot which, unsigned lane)
{
    bank *registers = &by->frame->registers;
    unset_value unset = bank_unset(registers, which, lane);
    if (unset.bits && !unset.origin) {
        const slot_info *info = &by->frame->function->slots[which];
        unset = (unset_value){low_bytes(info->is_wide ? 8 : 4),
                              register_origin(run, by, lane, info->name)};
        bank_put(registers, which, lane, info->is_wide, unset_pattern(0, 8));
        bank_mark(registers, which, lane, unset);
    }
    return unset;
}

/** The compiler copies variables about on lines of its own choosing, so a register's origin moves
 *  to the first operation that really uses it, and takes the first name that it meets. */
static uint32_t settled_origin(machine *run, const path *by, unsigned lane, slot source,
                               uint32_t origin)
{
    const unset_origin *known = origin_numbered(run, origin);
    if (known->cause != ORIGIN_REGISTER || origin & TAINT_STAGE_MASK)
        return origin;
    const char *name = known->memory.source.name;
    return register_origin(run, by, lane, name ? name : by->frame->function->slots[source].name);
}

/** An operation's sources, with what is unknown about each lane of each. */
typedef struct sources {
    unset_value unset[ALU_MAX_SOURCES][WARP_SIZE];
    unsigned affected; /**< A bit for each source that has such a lane. */
} sources;

/** Computes with the unknown bits set in the sources that `ones` names, and clear in the rest. */
static void probe(const path *by, const sources *given, unsigned ones, uint64_t *result)
{
    const op *at = by->at;
    const bank *registers = &by->frame->registers;
    _Alignas(32) uint32_t rows[2 * ALU_MAX_SOURCES][WARP_SIZE];
    bank trial = {.words = rows};
    const void *in[ALU_MAX_SOURCES];
    for (unsigned i = 0; i < ALU_MAX_SOURCES; i++) {
        in[i] = given->affected >> i & 1 ? rows[(size_t)2 * i] : registers->words[at->in[i]];
        bool is_wide = by->frame->function->slots[at->in[i]].is_wide;
        for (unsigned lane = 0; lane < WARP_SIZE && given->affected >> i & 1; lane++) {
            uint64_t value = bank_get(registers, at->in[i], lane, is_wide);
            uint64_t unknown = given->unset[i][lane].bits;
            bank_put(&trial, 2 * i, lane, is_wide,
                     ones >> i & 1 ? value | unknown : value & ~unknown);
        }
    }
    _Alignas(32) uint32_t out[2][WARP_SIZE];
    at->compute(out, in[0], in[1], in[2], in[3], at->mode);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        result[lane] = bank_get(&(bank){.words = out}, 0, lane, at->size == sizeof(uint64_t));
}

/** For an operation that only moves bits: the result's bits that change with the unknown ones. */
static void find_unknown_bits(const path *by, const sources *given, uint64_t *unknown)
{
    uint64_t base[WARP_SIZE];
    uint64_t varied[WARP_SIZE];
    probe(by, given, 0, base);
    for (unsigned ones = given->affected; ones; ones = (ones - 1) & given->affected) {
        probe(by, given, ones, varied);
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            unknown[lane] |= base[lane] ^ varied[lane];
    }
}

/** The source that a lane's result takes its origin from. */
static unsigned blamed_source(const path *by, const sources *given, unsigned lane)
{
    if (by->at->flow == ALU_SELECTS && given->unset[2][lane].bits)
        return 2;
    if (by->at->flow == ALU_SELECTS && given->unset[0][lane].bits && given->unset[1][lane].bits)
        return !by->frame->registers.words[by->at->in[2]][lane];
    unsigned source = 0;
    while (!given->unset[source][lane].bits)
        source++;
    return source;
}

void taint_compute(machine *run, const path *by)
{
    const op *at = by->at;
    bank *registers = &by->frame->registers;
    sources given = {0};
    lane_mask tainted = 0;
    for (unsigned i = 0; i < ALU_MAX_SOURCES; i++) {
        FOR_LANES_IN (lane, registers->unset[at->in[i]] & by->lanes) {
            given.unset[i][lane] = register_unset(run, by, at->in[i], lane);
            given.affected |= 1U << i;
            tainted |= lane_bit(lane);
        }
    }
    uint64_t unknown[WARP_SIZE] = {0};
    if (at->flow != ALU_COMPUTES && !at->is_copy)
        find_unknown_bits(by, &given, unknown);

    unset_value results[WARP_SIZE];
    FOR_LANES_IN (lane, tainted) {
        unsigned source = blamed_source(by, &given, lane);
        unset_value *result = &results[lane];
        *result = given.unset[source][lane];
        bool computes = at->flow == ALU_COMPUTES || (at->flow == ALU_SELECTS && source == 2);
        taint_stage stage = computes                ? TAINT_COMPUTED
                            : at->flow == ALU_MASKS ? TAINT_MASKED
                                                    : TAINT_COPIED;
        if (!at->is_copy)
            result->bits = (computes ? UINT64_MAX : unknown[lane]) & low_bytes(at->size);
        if (stage > (result->origin & TAINT_STAGE_MASK))
            result->origin = (settled_origin(run, by, lane, at->in[source], result->origin) &
                              ~(uint32_t)TAINT_STAGE_MASK) |
                             stage;
    }

    _Alignas(32) uint64_t value[WARP_SIZE];
    uint32_t(*words)[WARP_SIZE] = registers->words;
    at->compute(value, words[at->in[0]], words[at->in[1]], words[at->in[2]], words[at->in[3]],
                at->mode);
    lanes_blend(words[at->out[0]], value, by->lanes, at->size == sizeof(uint64_t));
    registers->unset[at->out[0]] &= ~by->lanes;
    FOR_LANES_IN (lane, tainted)
        bank_mark(registers, at->out[0], lane, results[lane]);
}

void taint_report(machine *run, const path *by, unsigned lane, unset_use use, uint32_t origin)
{
    warp_event user = event_of(run, by, lane_bit(lane));
    TELL(run, on_unset_use, &user, use, origin_numbered(run, origin));
}

lane_mask taint_use(machine *run, const path *by, slot which, unset_use use)
{
    lane_mask tainted = by->frame->registers.unset[which] & by->lanes;
    FOR_LANES_IN (lane, tainted) {
        uint32_t origin = register_unset(run, by, which, lane).origin;
        origin = settled_origin(run, by, lane, which, origin);
        // A math function branches on its argument, but that matters only if its result does.
        frame *math = by->frame->math;
        if (math) {
            math->misled |= lane_bit(lane);
            math->misled_by = (origin & ~(uint32_t)TAINT_STAGE_MASK) | TAINT_COMPUTED;
        } else {
            taint_report(run, by, lane, use, origin);
        }
    }
    return tainted;
}

bool taint_matters(const machine *run, const path *by, unset_value unset, unsigned size,
                   const region *target)
{
    taint_stage stage = unset.origin & TAINT_STAGE_MASK;
    if (stage != TAINT_MASKED)
        return stage == TAINT_COMPUTED;
    // Masks and shifts are also how a bit-field is set, and how the optimiser packs a struct.
    const unset_origin *read = origin_numbered(run, unset.origin);
    const region *source = &read->memory;
    bool may_be_field =
        source->kind == REGION_LOCAL || !source->address || source->address == target->address;
    if (by->frame->function->is_debug)
        return unset.bits == low_bytes(size) || !may_be_field;
    return !may_be_field && read->size == size;
}
