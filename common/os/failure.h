/** @file
 *  The way that an error travels back to `main`. */
#pragma once

#include "base/status.h"

#include <glib.h>
#include <stdbool.h>

/** Why a function returned false or NULL. Start it zeroed. */
typedef struct failure {
    exit_status status; /**< What the command should exit with. */
    char *message;      /**< Names the cause, without a final newline; NULL while all is well. */
} failure;

/** Records a printf-style cause, unless there is one already, and returns false. */
bool fail(failure *why, exit_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void failure_clear(failure *why);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(failure, failure_clear)
