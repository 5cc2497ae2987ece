/** @file
 *  What the tests of set-up and packaging share. Each builds the workbook again, from outside. */
#pragma once

#include "cli/grade_support.h"

/** Runs a program, stops the test unless it exits with `status`, and gives all that it printed. */
#define MUST(status, program, ...) must_exit(status, program, WORDS(__VA_ARGS__))

/** enter_scratch(), with a cache of its own and unoptimised builds, which are quicker. */
void enter_user(void);
/** See MUST(). */
char *must_exit(int status, const char *program, const char *const *arguments);
/** The absolute path of a name in the current folder. */
char *absolute(const char *name);
