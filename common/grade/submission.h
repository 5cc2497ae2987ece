/** @file
 *  Finds the exercise files in what a student handed in: a folder, an archive, or a folder with
 *  archives. Nothing is unpacked to disk and no link is followed, so a path that climbs out of an
 *  archive is only a name. */
#pragma once

#include "course/catalogue.h"

/** One chapter's file. With no `path` it is missing. */
typedef struct submitted_file {
    char *path;    /**< Within the submission. */
    GString *text; /**< Without a BOM or CRLF; NULL if it is refused. */
    char *fault;   /**< Why it is refused, or NULL. */
    char *rival;   /**< A different file with as good a claim, which makes it ambiguous; or NULL. */
    int claim;     /**< How well its place fits the chapter. */
} submitted_file;

/** A new array with a submitted_file for each chapter; NULL if the submission cannot be read. The
 *  status is then STATUS_UNJUDGED if the fault is the machine's. */
GArray *submission_read(const char *path, const catalogue *chapters, failure *why);
/** The end of a name that makes it an archive's, such as ".tar.gz"; NULL if it has none. */
const char *submission_archive_suffix(const char *name);
/** A new name for each path: its last part less that suffix, or the whole where two would clash. */
GStrv submission_names(char *const *paths);
