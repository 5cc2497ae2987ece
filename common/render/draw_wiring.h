/** @file
 *  Draws threads and the elements that they touch: a few in close-up, and then the whole block. */
#ifndef PITFALLS_RENDER_DRAW_WIRING_H
#define PITFALLS_RENDER_DRAW_WIRING_H

#include "render/canvas.h"

#include <stdint.h>

enum { WIRING_DIMENSIONS = 4 };

/** One thread's access to one element. */
typedef struct touch {
    unsigned thread;  /**< Flattened. */
    int64_t element;  /**< Flattened; it may lie outside the array. */
    bool is_wrong;    /**< It strays, or races. */
    bool is_in_focus; /**< It is in the same pass of any loop as the access that is of interest. */
    char value[16];   /**< What it writes, or "". */
} touch;

/** What one block does to the array on one source line. */
typedef struct wiring_side {
    const char *file;   /**< The line's file. */
    unsigned line;      /**< The line. */
    const char *action; /**< "read", "write" or "update". */
    const char *block;  /**< "block 3". */
    touch *touches;     /**< In any order. */
    size_t touch_count; /**< Entries in `touches`. */
    touch focus;        /**< The access of interest. */
} wiring_side;

/** An array, with one side above it and perhaps another below. */
typedef struct wiring {
    const char *array; /**< Its name. */
    int64_t first;     /**< Its first element: 0 unless a name points into it. */
    int64_t end;       /**< One past its last. */
    uint32_t dimensions[WIRING_DIMENSIONS]; /**< Its extents, then 0. */
    uint32_t threads[3];                    /**< The extents of a block. */
    wiring_side sides[2];                   /**< In the order of the run. */
    size_t side_count;                      /**< 1 or 2. */
    const char *before;                     /**< What precedes the sides, or NULL. */
    const char *between;                    /**< The barrier between them, or NULL. */
    const char *after;                      /**< What follows them, or NULL. */
} wiring;

/** Draws the close-up. */
void draw_wiring(canvas *on, const wiring *scene);
/** Plots every touch of the first side, element against thread. */
void draw_overview(canvas *on, const wiring *scene);

/** A short label. */
typedef struct wiring_label {
    char text[64]; /**< "33", "1,2" or "[2][5]". */
} wiring_label;

/** A thread's index: "33", or "1,2" in a block of two dimensions. */
wiring_label wiring_thread_label(const wiring *scene, unsigned thread);
/** An element's indexes: "[33]" or "[2][5]". */
wiring_label wiring_element_label(const wiring *scene, int64_t element);

#endif
