/** @file
 *  Tests one untrusted file, by running `pitfalls grade-one` in a sandbox.
 *
 *  Only a job that ends well gives a verdict on the file. One that met a fault of the machine
 *  exits with the cause instead, which becomes a mark of MARK_NOT_GRADED. */
#pragma once

#include "grade/sandbox.h"
#include "grade/watchdog.h"
#include "os/files.h"

#include <sys/types.h>

typedef struct confinement {
    job_limits limits;
    bool sandboxed;
    const char *user; /**< The account that the jobs run as, which takes root; NULL for ours. */
} confinement;

typedef struct examiner {
    const installation *home;
    confinement rules;
    sandbox box;            /**< Unused unless `rules.sandboxed`. */
    scratch_folder scratch; /**< Holds the jobs' folders and each chapter's metadata. */
    char *prepared;         /**< A cache with the compiled tests, and never a solution. */
    uid_t user_id;
    gid_t group_id;
} examiner;

/** Checks that the rules can be kept on this machine. Close it even if this fails. */
bool examiner_open(examiner *self, const installation *home, confinement rules, failure *why);
/** Compiles a chapter's tests. Call it once before testing that chapter's files. */
bool examiner_prepare(const examiner *self, const chapter *lesson, failure *why);
/** A new mark for the file. `peak_bytes` gets the most memory that the job was seen to use. */
json_t *examiner_test(const examiner *self, const chapter *lesson, const char *source,
                      uint64_t *peak_bytes);
/** Tests a file whose mark is known, so that a broken machine cannot fail a whole class. */
bool examiner_check_itself(const examiner *self, const chapter *lesson, failure *why);
void examiner_close(examiner *self);
