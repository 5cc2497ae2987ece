/** @file
 *  The work that a chapter wants done on the device, so that a fix cannot dodge its subject. */
#ifndef PITFALLS_JUDGE_DEVICE_WORK_H
#define PITFALLS_JUDGE_DEVICE_WORK_H

#include "judge/test_run.h"

/** What one of the probe's counts means, in the plural; NULL if there is no such count. */
const char *device_work_meaning(const char *count);
/** The test `device_work`: each of the `required` counts must be reached in one of `counted`, the
 *  other tests' counts. A shortfall fails it only if they all passed. */
test_result device_work_judge(const json_t *required, const json_t *counted, bool others_passed,
                              device_kind device);

/** Whether a chapter's `device_work`, which may be NULL, asks for anything that a kernel does. */
bool device_work_needs_kernel(const json_t *required);

#endif
