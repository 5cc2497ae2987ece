/** @file
 *  Grades a class: gathers the distinct files, tests those without a mark, and gives the rows.
 *
 *  The ledger keeps only verdicts on files. MARK_NOT_GRADED stays in memory, so the next run tries
 *  again. */
#pragma once

#include "grade/examiner.h"

typedef struct grading_request {
    const installation *home;
    const catalogue *chapters;
    const bool *chosen; /**< For each chapter, whether it counts. */
    GStrv paths;        /**< The submissions. */
    GStrv trusted;      /**< Those whose suspect passes count, by name. */
    const char *ledger;
    confinement rules;
    unsigned jobs;
    bool fresh; /**< Whether marks from earlier runs are ignored. */
    void (*on_progress)(size_t done, size_t total);
} grading_request;

/** One distinct file. */
typedef struct graded_file {
    const chapter *chapter;
    char *entry;     /**< Its path in the ledger. */
    json_t *setback; /**< Stands in for its mark until that is recorded; or NULL. */
    uint64_t peak_bytes;
} graded_file;

typedef struct grading {
    grading_request request;
    GStrv names;         /**< One for each submission. */
    FILE *rows;          /**< A temporary file with a line of JSON for each submission. */
    GHashTable *files;   /**< Every graded_file, by its entry's name. */
    GPtrArray *untested; /**< Those that had no mark. */
    size_t file_count;   /**< Exercise files in all submissions. */
    examiner tester;
} grading;

/** Reads the submissions. Clear it even if this fails. */
bool grading_gather(grading *self, const grading_request *request, failure *why);
/** Tests the files that have no mark. False if that could not start, or was interrupted. */
bool grading_test(grading *self, failure *why);
/** The next submission's new row, as docs/instructors.md shows it; NULL after the last. */
json_t *grading_next_row(grading *self);
void grading_clear(grading *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(grading, grading_clear)
