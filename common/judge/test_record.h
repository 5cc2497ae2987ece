/** @file
 *  Judges each test from the files that lesson/testing.c leaves. Only the test runner uses this. */
#pragma once

#include "judge/run_limits.h"
#include "judge/test_result.h"

enum { TEST_OUTPUT_KEPT = 2000 };

/** An array of what each test left in `folder`; NULL unless Criterion reported under `token`. */
json_t *test_record_load(const char *folder, const char *token);
/** Adds those tests to `run` in the order of their source, or `only` some if that is not NULL. */
void test_record_judge(test_run *run, const json_t *results, const char *folder, GStrv only,
                       const run_limits *limits);
