/** @file
 *  From a command line to the program or chapter that it is about. */
#pragma once

#include "cli/command.h"
#include "judge/diagnosis.h"

extern const option_spec target_options[], compiler_options[], limit_options[];

/** Reads the target_options and the limit_options. */
bool subject_settings(const invocation *call, build_target *target, run_limits *limits,
                      failure *why);

/** Warns of the first few faults in the course's metadata, for a command about all of it. */
void subject_warn_of_course(const invocation *call);

/** Whether the operands name a chapter, or nothing, and not source files. */
bool subject_is_chapter(const invocation *call);
/** Fills a zeroed request with the operands as source files, and with the options above. */
bool subject_files(const invocation *call, diagnosis_request *request, failure *why);
/** Likewise for a chapter's program: the student's copy, or the shipped one if there is no
 *  workspace. `in_workspace` tells which. */
bool subject_chapter(const invocation *call, diagnosis_request *request, bool *in_workspace,
                     failure *why);
