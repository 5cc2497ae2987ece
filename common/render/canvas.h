/** @file
 *  An SVG picture being drawn from the top down, in whole pixels. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/** Every picture has this width and this margin. */
enum { CANVAS_WIDTH = 760, CANVAS_MARGIN = 16, CANVAS_RIGHT = CANVAS_WIDTH - CANVAS_MARGIN };

/** A colour, which has a strong shade for lines and text and a pale one for areas. */
typedef enum ink {
    INK_PLAIN,  /**< Ordinary text. */
    INK_FAINT,  /**< Asides, and what plays no part. */
    INK_FIRST,  /**< What goes well, or one side of an exchange. */
    INK_SECOND, /**< The other side. */
    INK_WRONG,  /**< The mistake. */
} ink;

/** A point, from the top left. */
typedef struct point {
    int x, y;
} point;

/** A rectangle, with its top left corner. */
typedef struct box {
    int x, y, width, height;
} box;

/** Which part of a text lies at its point. */
typedef enum anchor { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END } anchor;

/** A picture. It must not move while it is open. */
typedef struct canvas {
    FILE *out;  /**< Collects `body`. */
    char *body; /**< The shapes so far. */
    size_t size;
    const char *title;
    int y; /**< Where the next part goes. */
} canvas;

/** Starts a picture under its heading, which must outlive it. */
void canvas_open(canvas *self, const char *title);
/** Ends it with a caption, and returns the `<svg>` element for the caller to free. */
char *canvas_close(canvas *self, const char *caption);

/** A line of source code with its place, as the next part. */
void canvas_quote(canvas *self, ink colour, const char *file, unsigned line);
/** A small printf-style text whose baseline is at `at`. */
void canvas_text(canvas *self, point at, anchor side, ink colour, const char *format, ...)
    __attribute__((format(printf, 5, 6)));
/** An outlined box with a label, made smaller if need be, in its middle. */
void canvas_cell(canvas *self, box area, ink colour, bool dashed, const char *label);
/** An area without an outline, in the strong or the pale shade. */
void canvas_fill(canvas *self, box area, ink colour, bool strong);
void canvas_line(canvas *self, point from, point to, ink colour);
void canvas_arrow(canvas *self, point from, point to, ink colour);
