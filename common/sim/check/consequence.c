#include "sim/check/consequence.h"

#include <string.h>

static const finding **cause_of(reporter *findings, harm done, bool adds)
{
    uint64_t key[] = {done.kind, done.launch, done.array, done.line};
    hash_table *causes = reporter_causes(findings);
    return adds ? table_record(causes, key, sizeof key) : table_find(causes, key, sizeof key);
}

static bool was_done(reporter *findings, harm done)
{
    const finding **cause = cause_of(findings, done, false);
    return cause && (*cause)->severity == FINDING_ERROR;
}

void blame(reporter *findings, harm done, const finding *cause)
{
    *cause_of(findings, done, true) = cause;
}

void blame_unwritten(reporter *findings, const region *array, const finding *cause)
{
    blame(findings, (harm){HARM_FAILED_WORK, .array = array->address}, cause);
}

void blame_kernel(reporter *findings, const memory *space, const launch *config,
                  const finding *cause)
{
    for (uint64_t at = 0, pointer = 0; at + sizeof pointer <= config->kernel->parameter_bytes;
         at += sizeof pointer) {
        memcpy(&pointer, config->arguments + at, sizeof pointer);
        const region *array = memory_find(space, pointer);
        if (array)
            blame(findings, (harm){HARM_FAULTY_KERNEL, .array = array->address}, cause);
    }
}

thread_distance unexplained_race(reporter *findings, const launch *config, const site *a,
                                 const site *b)
{
    // Garbage can send a thread anywhere, but threads that are out of step only meet each other.
    const unsigned lines[] = {0, a->position.line, b->position.line};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        if (was_done(findings, (harm){HARM_ABSENT_VALUE, config->number, .line = lines[i]}))
            return NO_DISTANCE;
    if (was_done(findings, (harm){HARM_DIVERGENCE, .launch = config->number}))
        return WHOLE_GRID;
    return was_done(findings, (harm){HARM_WRONG_MASK, .launch = config->number}) ? ONE_BLOCK
                                                                                 : ONE_WARP;
}

bool is_unset_explained(reporter *findings, const unset_origin *origin)
{
    uint64_t number = origin->config.number;
    uint64_t array = origin->memory.address;
    if (origin->cause != ORIGIN_MEMORY || origin->memory.kind == REGION_LOCAL)
        return false;
    if (was_done(findings, (harm){HARM_RACE, number, array, origin->site->position.line}))
        return true;
    if (origin->memory.kind != REGION_SHARED)
        return was_done(findings, (harm){HARM_FAILED_WORK, .array = array});
    return was_done(findings, (harm){HARM_DIVERGENCE, .launch = number}) ||
           was_done(findings, (harm){HARM_TOO_SMALL, number, .array = array});
}

bool is_skipped_barrier_explained(reporter *findings, const launch *config)
{
    return was_done(findings, (harm){HARM_DIVERGENCE, .launch = config->number});
}

bool is_wild_index_explained(reporter *findings, const launch *config)
{
    return was_done(findings, (harm){HARM_SHARED_OVERRUN, .launch = config->number});
}

bool is_tail_explained(reporter *findings, const region *array)
{
    return was_done(findings, (harm){HARM_FAILED_WORK, .array = array->address}) ||
           was_done(findings, (harm){HARM_FAULTY_KERNEL, .array = array->address});
}
