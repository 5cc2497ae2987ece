/** @file
 *  What scenes of every kind have: a title, an array, a caption and lines to quote. */
#ifndef PITFALLS_SIM_RECORD_SCENE_FRAME_H
#define PITFALLS_SIM_RECORD_SCENE_FRAME_H

#include "protocol/scene.h"
#include "sim/record/history.h"

/** A scene about an access's array, which quotes its line. The title follows the kernel's name.
 *  The caller frees it and its items. */
scene *scene_create(const history *past, const history_entry *about, picture_kind kind,
                    picture_rank rank, phrase title);
/** Sets the first or the second line to quote. */
void scene_quote(scene *self, unsigned which, const site *where);

#endif
