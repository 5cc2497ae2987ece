/** @file
 *  The work that a chapter wants done on the device, so that a fix cannot dodge its subject. */
#pragma once

#include "judge/test_result.h"
#include "toolchain/build.h"

#define DEVICE_WORK_TEST "device_work"

/** Adds that test to `run`, if the chapter asks for any work. Each of its counts must be reached in
 *  one of the other tests' `results`. A shortfall fails it only if they all passed. */
void device_work_judge(test_run *run, const chapter *lesson, const json_t *results,
                       device_kind device);
/** Whether the chapter asks for anything that a kernel does. */
bool device_work_needs_kernel(const chapter *lesson);
