/** @file
 *  Collects a run's findings, so that each is said once, with a count. */
#ifndef PITFALLS_SIM_CHECK_REPORTER_H
#define PITFALLS_SIM_CHECK_REPORTER_H

#include "protocol/finding.h"
#include "sim/ptx/module.h"

/** The findings so far, and the file that they go to. */
typedef struct reporter reporter;

/** Writes to the report file at `path`; with NULL, reporter_finish() prints to standard error. */
reporter *reporter_create(const char *path);
/** Frees the reporter and its findings. */
void reporter_destroy(reporter *self);

/** What makes two occurrences the same finding. The order of the two lines does not matter. */
typedef struct finding_key {
    const char *kind;   /**< A string that outlives the reporter: the kind, or something finer. */
    ptx_position first; /**< One line. */
    ptx_position other; /**< Another, or zeros. */
    uint64_t subject;   /**< Tells apart findings on the same lines. */
} finding_key;

/** The finding that was added under this key, or NULL. The caller may change it. */
finding *reporter_find(reporter *self, finding_key key);
/** Adds a finding, which the reporter then owns. */
void reporter_add(reporter *self, finding_key key, finding *item);
/** Says that the text of the finding under this key has changed. */
void reporter_revise(reporter *self, finding_key key);
/** Whether two positions are on the same line of the same file. */
bool same_line(ptx_position a, ptx_position b);
/** The findings so far. */
const finding_list *reporter_findings(const reporter *self);
/** Writes out whatever is new, or has a new count or severity. */
void reporter_flush(reporter *self);
/** The last flush of a run. */
void reporter_finish(reporter *self);

#endif
