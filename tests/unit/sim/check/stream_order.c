#include "sim/check/stream/intervals.h"
#include "sim/check/stream/order.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { ROUNDS = 5000, SLOTS = 40, NODES = 200 };

Test(stream_order, sparse_clocks_behave_as_dense_ones)
{
    unsigned short seed[3] = {1, 2, 3};
    vector_clock clocks[2] = {{0}};
    uint64_t dense[2][SLOTS] = {{0}};
    for (unsigned round = 0; round < ROUNDS; round++) {
        long which = nrand48(seed) % 2, step = nrand48(seed) % 50;
        size_t raised = (size_t)nrand48(seed) % SLOTS;
        uint64_t tick = (uint64_t)nrand48(seed) % 9;
        if (step == 0)
            vector_clock_clear(&clocks[which]);
        else if (step < 5)
            vector_clock_join(&clocks[which], &clocks[!which]);
        else
            vector_clock_raise(&clocks[which], raised * 1024, tick);
        bool follows = true;
        for (size_t slot = 0; slot < SLOTS; slot++) {
            uint64_t least = step < 5 ? dense[!which][slot] : slot == raised ? tick : 0;
            uint64_t *own = &dense[which][slot];
            *own = step == 0 ? 0 : least > *own ? least : *own;
            cr_assert_eq(vector_clock_tick(&clocks[which], slot * 1024), *own, "round %u", round);
            follows &= *own >= dense[!which][slot];
        }
        cr_assert_eq(vector_clock_follows(&clocks[which], &clocks[!which]), follows, "round %u",
                     round);
    }
    vector_clock_clear(&clocks[0]);
    vector_clock_clear(&clocks[1]);
}

static span random_span(unsigned short seed[3])
{
    uint64_t start = (uint64_t)nrand48(seed) % 500;
    return (span){start, start + 1 + (uint64_t)nrand48(seed) % 20};
}

static bool is_odd(const interval *candidate, void *tests)
{
    ++*(size_t *)tests;
    return candidate->serial % 2;
}

Test(stream_order, the_interval_tree_finds_what_a_scan_finds)
{
    unsigned short seed[3] = {4, 5, 6};
    interval nodes[NODES] = {0};
    interval *root = NULL;
    size_t tests = 0;
    for (unsigned round = 1; round <= ROUNDS; round++) {
        interval *node = &nodes[nrand48(seed) % NODES];
        if (node->serial) {
            root = intervals_remove(root, node);
            node->serial = 0;
        } else {
            *node = (interval){random_span(seed), .serial = round};
            root = intervals_add(root, node);
        }
        span asked = random_span(seed);
        const interval *latest = NULL;
        for (node = nodes; node < nodes + NODES; node++)
            if (node->serial % 2 && node->range.start < asked.end &&
                asked.start < node->range.end && (!latest || node->serial > latest->serial))
                latest = node;
        cr_assert_eq(intervals_latest(root, asked, NULL, is_odd, &tests), latest, "round %u",
                     round);
    }
    cr_expect_lt(tests, 5 * ROUNDS, "only overlapping nodes are tested");
}
