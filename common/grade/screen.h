/** @file
 *  Looks in a student's compiled file for the means to forge a test's result.
 *
 *  The file runs in the tests' own process, so no secret can be kept from it and no channel closed
 *  to it. But an exercise has no need of files, processes or the test library, and a forgery has.
 */
#pragma once

#include "course/catalogue.h"

/** Adds a phrase such as "uses `fopen`" for each such thing in an object file. Call it before the
 *  program has run, since it could change the file. False if the object cannot be examined. */
bool screen_object(const char *object, const chapter *lesson, GStrv *concerns, failure *why);
