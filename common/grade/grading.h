/** @file
 *  Grades a class: gathers the distinct files, tests those without a mark, and gives the rows. */
#ifndef PITFALLS_GRADE_GRADING_H
#define PITFALLS_GRADE_GRADING_H

#include "grade/examiner.h"

/** What to grade, and how. */
typedef struct grading_request {
    const installation *home;  /**< Data and tools. */
    const catalogue *chapters; /**< All chapters. */
    const bool *chosen;        /**< For each of them, whether it counts. */
    const GStrv *paths;        /**< The submissions: folders and zips. */
    GStrv trusted;             /**< The submissions whose suspect passes count, by name. */
    const char *ledger;        /**< The folder in which files and marks are kept. */
    confinement rules;         /**< How students' code is confined. */
    unsigned jobs;             /**< How many files are tested at once. */
    bool fresh;                /**< Whether marks from earlier runs are ignored. */
    void (*on_progress)(size_t done, size_t total); /**< Called as files are tested. */
} grading_request;

/** One distinct file. */
typedef struct graded_file {
    const chapter *chapter; /**< Whose exercise it is. */
    char *entry;            /**< In the ledger. */
    json_t *setback;        /**< Stands in for its mark until that is recorded; or NULL. */
    uint64_t peak_bytes;    /**< The most memory that testing it took. */
} graded_file;

/** A run. */
typedef struct grading {
    grading_request request; /**< What was asked. */
    GStrv names;             /**< One for each submission. */
    FILE *rows;              /**< A temporary file with a line of JSON for each submission. */
    graded_file *untested;   /**< The distinct files that had no mark. */
    size_t untested_count;   /**< Entries in `untested`. */
    json_t *seen;      /**< Each distinct entry's name, with its place in `untested` if any. */
    size_t file_count; /**< Exercise files in all submissions. */
    examiner tester;   /**< Runs the jobs. */
} grading;

/** Reads the submissions. Clear it even if this fails. */
bool grading_gather(grading *self, const grading_request *request, failure *why);
/** Tests the files that have no mark. False if that could not start, or was interrupted. */
bool grading_test(grading *self, failure *why);
/** The next submission's new row, as docs/instructors.md shows it; NULL after the last. */
json_t *grading_next_row(grading *self);
/** Frees a run. */
void grading_clear(grading *self);

#endif
