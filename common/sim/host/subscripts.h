/** @file
 *  Picks out, from a source line, the array whose index check has failed. The compiler gives its
 *  type and a column, but no name, and nvcc has rewritten the line that the column refers to. */
#ifndef PITFALLS_SIM_HOST_SUBSCRIPTS_H
#define PITFALLS_SIM_HOST_SUBSCRIPTS_H

#include "sim/check/naming.h"

/** What is known of a failed check. */
typedef struct subscript_clues {
    const char *line;
    unsigned rank; /**< The dimensions of the array that is indexed. */
    int64_t index;
    long column;
    bool column_is_exact; /**< The host compiler saw the line as it stands. */
    const char *variable; /**< The variable that the access then strayed from, or NULL. */
} subscript_clues;

/** The answer. Both are empty if the line does not make it plain. */
typedef struct subscript_names {
    phrase array;   /**< "data.grid". */
    phrase indexed; /**< What the index is applied to: "data.grid[row]". */
} subscript_names;

/** Finds the one array in the line that fits the clues. */
subscript_names subscript_find(const subscript_clues *clues);

#endif
