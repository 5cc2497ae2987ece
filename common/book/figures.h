/** @file
 *  The book's pictures, which are drawn by running the chapters' programs. */
#pragma once

#include "course/catalogue.h"
#include "course/installation.h"

/** The `picture` or `fixed_picture` that a chapter's metadata names, as `pitfalls run --svg` draws
 *  it from the exercise or the solution. The caller frees it. */
char *figure_draw(const installation *home, const catalogue *chapters, const chapter *lesson,
                  bool fixed, failure *why);
/** Writes every picture that the chapters name into a folder. */
bool figures_write(const installation *home, const catalogue *chapters, const char *folder,
                   failure *why);
/** The new name of such a file; NULL if the chapter has no such picture. */
char *figure_name(const chapter *lesson, bool fixed);
