/** @file
 *  From a command line to the program or chapter that it is about. */
#ifndef PITFALLS_CLI_SUBJECT_H
#define PITFALLS_CLI_SUBJECT_H

#include "cli/command.h"
#include "judge/diagnosis.h"
#include "workspace/workspace.h"

/** `--device` and `--optimize`. */
extern const option_spec target_options[];
/** `--arch`, `--std`, `-D` and `-I`. */
extern const option_spec compiler_options[];
/** `--max-seconds` and the other limits. */
extern const option_spec limit_options[];

/** Reads the target_options. */
bool subject_target(const invocation *call, build_target *target, failure *why);
/** Reads the limit_options. */
bool subject_limits(const invocation *call, run_limits *limits, failure *why);

/** Finds the workspace. In a checkout that has none yet, makes work/. */
bool subject_workspace(const invocation *call, workspace *place, failure *why);

/** A chapter, and the student's copy of it. */
typedef struct exercise {
    workspace place;        /**< The workspace. */
    const chapter *chapter; /**< The chapter. */
    char *source;           /**< The student's NAME.cu. */
} exercise;

/** The exercise that the first operand names. Without one it is the chapter of the current folder,
 *  or else the one that the student is working on. Clear it even if this fails. */
bool subject_exercise(const invocation *call, exercise *found, failure *why);
/** Turns to another chapter of the same workspace, and remembers that. */
bool exercise_turn_to(exercise *self, const chapter *lesson, failure *why);
/** Fails, and says how to get it back, if the student's file is not there. */
bool exercise_is_present(const exercise *self, failure *why);
/** Frees an exercise. */
void exercise_clear(exercise *self);

/** Whether the operands name a chapter, or nothing, and not source files. */
bool subject_is_chapter(const invocation *call);
/** Fills a zeroed request with the operands as source files, and with the options above. */
bool subject_files(const invocation *call, diagnosis_request *request, failure *why);
/** Likewise for a chapter's program: the student's copy, or the shipped one if there is no
 *  workspace. `in_workspace` tells which. */
bool subject_chapter(const invocation *call, diagnosis_request *request, bool *in_workspace,
                     failure *why);

#endif
