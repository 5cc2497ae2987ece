/** @file
 *  Chooses one of a run's scenes, as `--picture` or a chapter's metadata names it, and draws it. */
#pragma once

#include "protocol/scene.h"

typedef struct picture_choice {
    picture_kind kind; /**< PICTURE_KINDS for any. */
    const char *name;  /**< An array or a kernel; NULL for any. */
} picture_choice;

/** The word for each kind on the command line, such as "race". */
extern const char *const picture_names[PICTURE_KINDS];
/** Reads "KIND" or "KIND:NAME", which the choice then points into; NULL means any picture. */
bool picture_choice_parse(const char *text, picture_choice *choice);
/** The main scene among those that fit the choice, or NULL. */
const scene *picture_choose(const scene_list *list, picture_choice choice);
/** An `<svg>` element, which is also a whole SVG file, for the caller to free. It quotes the
 *  scene's lines from their source files. */
char *picture_draw(const scene *self) __attribute__((returns_nonnull));
