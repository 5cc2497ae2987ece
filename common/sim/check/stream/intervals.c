#include "sim/check/stream/intervals.h"

/** A hash, so that the tree is balanced and a run still repeatable. */
static uint64_t priority(const interval *node)
{
    uint64_t mixed = node->serial * UINT64_C(0x9E3779B97F4A7C15);
    return (mixed ^ mixed >> 29) * UINT64_C(0xBF58476D1CE4E5B9);
}

static bool goes_right(const interval *root, const interval *node)
{
    return node->range.start != root->range.start ? node->range.start > root->range.start
                                                  : node->serial > root->serial;
}

static interval *with_child(interval *node, bool side, interval *child)
{
    node->children[side] = child;
    node->last_end = node->range.end;
    node->last_serial = node->serial;
    for (size_t i = 0; i < 2; i++) {
        const interval *below = node->children[i];
        if (below && below->last_end > node->last_end)
            node->last_end = below->last_end;
        if (below && below->last_serial > node->last_serial)
            node->last_serial = below->last_serial;
    }
    return node;
}

interval *intervals_add(interval *root, interval *node)
{
    if (!root) {
        node->children[0] = NULL;
        return with_child(node, 1, NULL);
    }
    bool side = goes_right(root, node);
    interval *child = intervals_add(root->children[side], node);
    if (priority(child) <= priority(root))
        return with_child(root, side, child);
    return with_child(child, !side, with_child(root, side, child->children[!side]));
}

static interval *merge(interval *left, interval *right)
{
    if (!left || !right)
        return left ? left : right;
    return priority(left) > priority(right) ? with_child(left, 1, merge(left->children[1], right))
                                            : with_child(right, 0, merge(left, right->children[0]));
}

interval *intervals_remove(interval *root, const interval *node)
{
    if (root == node)
        return merge(root->children[0], root->children[1]);
    bool side = goes_right(root, node);
    return with_child(root, side, intervals_remove(root->children[side], node));
}

const interval *intervals_latest(const interval *root, span range, const interval *best,
                                 interval_test *test, void *context)
{
    if (!root || root->last_end <= range.start || (best && root->last_serial <= best->serial))
        return best;
    if (root->range.start < range.end) {
        // Among equal ranges, and those that move up through a buffer, the latest is on the right.
        best = intervals_latest(root->children[1], range, best, test, context);
        if (root->range.end > range.start && (!best || root->serial > best->serial) &&
            test(root, context))
            best = root;
    }
    return intervals_latest(root->children[0], range, best, test, context);
}
