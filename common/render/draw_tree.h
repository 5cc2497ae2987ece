/** @file
 *  Draws a reduction as a tree. Each sum is as wide as the values that it holds, so what is lost
 *  shows at its true share however many threads there are. */
#ifndef PITFALLS_RENDER_DRAW_TREE_H
#define PITFALLS_RENDER_DRAW_TREE_H

#include "protocol/scene.h"
#include "render/canvas.h"

/** Draws a PICTURE_TREE, with results on the left and dropped sums on the right. */
void draw_tree(canvas *on, const scene *shown);

#endif
