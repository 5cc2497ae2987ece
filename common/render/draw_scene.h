/** @file
 *  A scene as a picture. */
#ifndef PITFALLS_RENDER_DRAW_SCENE_H
#define PITFALLS_RENDER_DRAW_SCENE_H

#include "protocol/scene.h"

/** An `<svg>` element, which is also a whole SVG file, for the caller to free. It quotes the
 *  scene's lines from their source files. */
char *draw_scene(const scene *self) __attribute__((returns_nonnull));

#endif
