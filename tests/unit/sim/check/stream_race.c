#include "sim/check/stream/race.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { ROUNDS = 3000, STREAMS = 5, ARRAYS = 2, BYTES = 2000 };

typedef struct queued {
    stream_work work;
    const region *array;
    span bytes;
    bool writes;
} queued;

static uint64_t races(const reporter *findings)
{
    const finding_list *all = reporter_findings(findings);
    return all->count ? all->items[0]->count : 0;
}

Test(stream_race, finds_the_races_that_comparing_all_the_work_finds)
{
    static queued past[ROUNDS];
    unsigned short seed[3] = {7, 8, 9};
    memory *space = memory_create(1 << 20);
    region *arrays[ARRAYS];
    for (size_t i = 0; i < ARRAYS; i++)
        arrays[i] = memory_allocate(space, REGION_DEVICE, BYTES + 16);
    reporter *findings = reporter_create(NULL);
    stream_checker *checker = stream_checker_create(findings, NULL);
    vector_clock ends[STREAMS] = {{0}}, host = {0};
    uint64_t expected = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        size_t slot = (size_t)nrand48(seed) % STREAMS;
        vector_clock *now = &ends[slot], *other = &ends[nrand48(seed) % STREAMS];
        if (nrand48(seed) % 20 == 0)
            vector_clock_join(now, other);
        if (nrand48(seed) % 40 == 0) {
            vector_clock_join(&host, other);
            stream_checker_retire(checker, other);
        }
        vector_clock_raise(now, slot, round + 1);
        uint64_t start = (uint64_t)nrand48(seed) % BYTES;
        region *array = arrays[nrand48(seed) % ARRAYS];
        queued next = {{slot, round + 1, "a stream", .name = "a copy"},
                       array,
                       {start, start + 1 + (uint64_t)nrand48(seed) % 16},
                       nrand48(seed) % 2};
        bool conflicts = false;
        for (const queued *old = past; old < past + round; old++)
            conflicts |= old->array == array && (old->writes || next.writes) &&
                         old->bytes.start < next.bytes.end && start < old->bytes.end &&
                         old->work.tick > vector_clock_tick(now, old->work.slot) &&
                         old->work.tick > vector_clock_tick(&host, old->work.slot);
        past[round] = next;
        footprint touched = {next.work, array, .traits = next.writes ? TOUCH_WRITES : 0};
        spans_append(&touched.bytes, next.bytes);
        stream_checker_add(checker, touched, now);
        expected += conflicts;
        cr_assert_eq(races(findings), expected, "round %u", round);
    }
    cr_expect(expected > ROUNDS / 20 && expected < ROUNDS / 2,
              "both answers should be common, but %d race", (int)expected);

    // One array goes before the checker and one after it, both with work pending.
    memory_free(space, arrays[0], (ptx_position){0});
    stream_checker_destroy(checker);
    memory_destroy(space);
    reporter_destroy(findings);
    vector_clock_clear(&host);
    for (size_t slot = 0; slot < STREAMS; slot++)
        vector_clock_clear(&ends[slot]);
}
