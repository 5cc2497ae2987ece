/** @file
 *  Draws where the lanes of one warp's access fall among sectors or banks. */
#ifndef PITFALLS_RENDER_DRAW_WARP_H
#define PITFALLS_RENDER_DRAW_WARP_H

#include "protocol/scene.h"
#include "render/canvas.h"

/** Draws a PICTURE_SECTORS or PICTURE_BANKS: a column of words for each sector or bank. */
void draw_warp(canvas *on, const scene *shown);

#endif
