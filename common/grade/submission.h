/** @file
 *  Finds the exercise files in what a student handed in: a folder, a zip, or a folder with zips.
 *  Nothing is unpacked to disk and no link is followed. */
#ifndef PITFALLS_GRADE_SUBMISSION_H
#define PITFALLS_GRADE_SUBMISSION_H

#include "course/catalogue.h"

/** What a submission may hold. */
enum {
    SUBMISSION_MAX_FILE = 256 * 1024, /**< Bytes in an exercise file. */
    SUBMISSION_MAX_ENTRIES = 50000,   /**< Files and folders in all. */
    SUBMISSION_MAX_DEPTH = 16,        /**< Levels of folders that are searched. */
};

/** One chapter's file. With no `path` it is missing. */
typedef struct submitted_file {
    char *path;  /**< Where it is within the submission. */
    char *text;  /**< Its bytes, without a BOM or CRLF; NULL if it is refused. */
    size_t size; /**< Bytes in `text`. */
    char *fault; /**< Why it is refused, or NULL. */
    char *rival; /**< A different file with as good a claim, which makes it ambiguous; or NULL. */
    int claim;   /**< How well its place fits the chapter. */
} submitted_file;

/** What was found. */
typedef struct submission {
    submitted_file *files; /**< One for each chapter of the catalogue. */
    size_t count;          /**< Entries in `files`. */
} submission;

/** Searches a folder or zip. False if it cannot be read; clear it either way. */
bool submission_read(submission *self, const char *path, const catalogue *chapters, failure *why);
/** Frees it. */
void submission_clear(submission *self);
/** Adds a name for each path: its last part without ".zip", or the whole where two would clash. */
void submission_names(GStrv *names, const GStrv *paths);

#endif
