/** @file
 *  Text within HTML and SVG. */
#ifndef PITFALLS_RENDER_MARKUP_H
#define PITFALLS_RENDER_MARKUP_H

#include <stdio.h>

/** Writes any text so that it stays text, between tags or in a quoted attribute. */
void markup_text(FILE *out, const char *text);

#endif
