/** @file
 *  Draws threads and the elements that they touch: a few in close-up, and then the whole block. */
#ifndef PITFALLS_RENDER_DRAW_WIRING_H
#define PITFALLS_RENDER_DRAW_WIRING_H

#include "protocol/scene.h"
#include "render/canvas.h"

/** Draws a PICTURE_ELEMENTS or PICTURE_RACE. */
void draw_wiring(canvas *on, const scene *shown);

#endif
