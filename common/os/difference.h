/** @file
 *  The difference between two source files. */
#pragma once

#include "os/failure.h"

/** The hunks of a unified diff, without the two lines that name the files, as a new string. It is
 *  empty if they differ in line ends at most, and NULL if `diff` cannot compare them. */
char *difference_between(const char *before, const char *after, failure *why);
