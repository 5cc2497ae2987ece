/** @file
 *  Exit statuses, and the way that an error travels back to `main`. */
#ifndef PITFALLS_OS_FAILURE_H
#define PITFALLS_OS_FAILURE_H

#include <glib.h>
#include <stdbool.h>

/** What `pitfalls` exits with. */
typedef enum exit_status {
    STATUS_OK = 0,       /**< Clean, or passed. */
    STATUS_FAILED = 1,   /**< Findings, failed tests, or the program itself failed. */
    STATUS_USAGE = 2,    /**< Wrong usage, or the program does not compile. */
    STATUS_UNJUDGED = 3, /**< Could not judge: unsupported feature, limit reached, no GPU. */
} exit_status;

/** Why a function returned false or NULL. Start it zeroed. */
typedef struct failure {
    exit_status status; /**< What the command should exit with. */
    char *message;      /**< Names the cause, without a final newline; NULL while all is well. */
} failure;

/** Records a printf-style cause, unless there is one already, and returns false. */
bool fail(failure *why, exit_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/** Forgets the cause. */
void failure_clear(failure *why);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(failure, failure_clear)

#endif
