/** @file
 *  Draws a reduction as a tree. Each sum is as wide as the values that it holds, so what is lost
 *  shows at its true share however many threads there are. */
#ifndef PITFALLS_RENDER_DRAW_TREE_H
#define PITFALLS_RENDER_DRAW_TREE_H

#include "render/canvas.h"

#include <stdint.h>

/** The `parent` of a root. */
#define TREE_NO_PARENT SIZE_MAX

/** A value that is stored in the array. */
typedef struct tree_node {
    int64_t element; /**< Where. */
    unsigned step;   /**< 0 for the values that the reduction starts from. */
    size_t parent;   /**< The later node that takes it in, or TREE_NO_PARENT. */
    size_t values;   /**< The first values under it; a node without any is not drawn. */
    bool arrives;    /**< It reaches a result. */
} tree_node;

/** A reduction. */
typedef struct tree {
    const char *array; /**< The array's name. */
    tree_node *nodes;  /**< In the order of the run. */
    size_t count;      /**< Entries in `nodes`. */
    unsigned steps;    /**< One more than the last step. */
} tree;

/** Draws it, with results on the left and dropped sums on the right. */
void draw_tree(canvas *on, const tree *scene);

#endif
