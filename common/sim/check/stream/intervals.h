/** @file
 *  An interval tree, to find the latest of many ranges that overlaps another. It is a treap ordered
 *  by start, whose nodes the caller owns. An empty tree is NULL. */
#pragma once

#include "sim/check/stream/spans.h"

typedef struct interval {
    span range;
    uint64_t serial; /**< From 1, and unique; a later one's is greater. */
    struct interval *children[2];
    uint64_t last_end;    /**< In its subtree. */
    uint64_t last_serial; /**< In its subtree. */
} interval;

typedef bool interval_test(const interval *candidate, void *context);

/** Adds a node whose `range` and `serial` are set, and returns the new root. */
interval *intervals_add(interval *root, interval *node);
/** Takes out a node of the tree, and returns the new root. */
interval *intervals_remove(interval *root, const interval *node);
/** Of `best`, which may be NULL, and the nodes that overlap `range` and pass the test, the latest.
 */
const interval *intervals_latest(const interval *root, span range, const interval *best,
                                 interval_test *test, void *context);
