/** @file
 *  Draws where the lanes of one warp's access fall among sectors or banks. */
#ifndef PITFALLS_RENDER_DRAW_WARP_H
#define PITFALLS_RENDER_DRAW_WARP_H

#include "render/canvas.h"

#include <stdint.h>

enum { WARP_LANES = 32 };

/** One warp's access. */
typedef struct warp_scene {
    uint64_t addresses[WARP_LANES]; /**< Of each lane, from an aligned start. */
    uint32_t lanes;                 /**< One bit for each lane that takes part; at least one. */
    uint32_t size;                  /**< Bytes for each lane, at most 32. */
    unsigned group; /**< Lanes that shared memory serves together: a power of two. */
} warp_scene;

/** What an access costs, in sectors or in passes. */
typedef struct warp_cost {
    unsigned actual; /**< As it is. */
    unsigned ideal;  /**< The least that the same bytes could cost. */
} warp_cost;

/** The 32-byte sectors of global memory that the access touches. */
warp_cost warp_sectors(const warp_scene *scene);
/** The passes that shared memory needs for it, since a bank gives one word in each. */
warp_cost warp_passes(const warp_scene *scene);
/** Draws each sector as a column of words, with the lane that wants each. */
void draw_sectors(canvas *on, const warp_scene *scene);
/** Draws each bank as a column, with one row for each pass. */
void draw_banks(canvas *on, const warp_scene *scene);

#endif
