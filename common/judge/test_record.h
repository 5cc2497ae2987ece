/** @file
 *  Judges each test from the files that lesson/testing.c leaves. Only the test runner uses this. */
#ifndef PITFALLS_JUDGE_TEST_RECORD_H
#define PITFALLS_JUDGE_TEST_RECORD_H

#include "judge/test_run.h"

/** Adds to `run` the tests that left files in `folder`, in the order of their source, and then
 *  `device_work` if the chapter asks for any. False if Criterion did not report its results
 *  under `token`. */
bool test_record_read(test_run *run, const char *folder, const char *token,
                      const test_request *request, const run_limits *limits);

#endif
