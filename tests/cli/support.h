/** @file
 *  What the command-line tests share. Give a suite `.init = enter_scratch, .fini = leave_scratch`,
 *  and each of its tests runs in an empty folder of its own. */
#pragma once

#include "base/text.h"
#include "os/files.h"
#include "os/process.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

/** Runs `pitfalls` with these arguments and no input, and gives its process_result. */
#define PITFALLS(...) run_program(in_repository("build/bin/pitfalls"), WORDS(__VA_ARGS__))
/** An argument vector. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/** Stops the test, showing both outputs, unless a process_result has this exit status. */
#define ASSERT_STATUS(result, status)                                                \
    cr_assert((result).ending == PROCESS_EXITED && (result).code == (status),        \
              "wanted status %d, got %d (ending %d)\n%s%s", (status), (result).code, \
              (int)(result).ending, (result).output, (result).errors)
/** Expects `part` in `text`, which is evaluated twice. */
#define EXPECT_HAS(text, part) \
    cr_expect(strstr((text), (part)), "no \"%s\" in:\n%s", (part), (text))
/** Expects no `part` in `text`, which is evaluated twice. */
#define EXPECT_LACKS(text, part) \
    cr_expect(!strstr((text), (part)), "\"%s\" is in:\n%s", (part), (text))

/** Waits until a condition holds, and stops the test if it never does. */
#define AWAIT(condition)                            \
    for (int turn = 0; !(condition); usleep(10000)) \
    cr_assert_lt(turn++, 30000, "never came true: %s", #condition)

/** The first fixture chapter's exercise, from the root of a workspace. */
#define FIXTURE_SOURCE "01-squares/squares.cu"

/** Goes into an empty folder. Its path is the same on every run, so the build cache serves it. */
void enter_scratch(void);
/** enter_scratch(), and has `pitfalls` use the three small chapters of tests/fixture. */
void enter_scratch_with_fixture(void);
/** enter_scratch_with_fixture(), and makes that folder a workspace. */
void enter_workspace(void);
/** Removes the folder. */
void leave_scratch(void);

/** Copies tests/fixture to a new folder, and has `pitfalls` use the copy. */
void copy_fixture(const char *folder);
/** The text of FIXTURE_SOURCE, as shipped. */
char *fixture_exercise(void);
/** The text of its solution. */
char *fixture_solution(void);

/** The absolute path of one of the repository's files. */
const char *in_repository(const char *path);
/** Runs a program to its end, and keeps its `output` and `errors`. */
process_result run_program(const char *program, const char *const *arguments);
/** Writes a file, and makes its folder. */
void put_file(const char *path, const char *text);
/** A file's text. It must exist. */
char *get_file(const char *path);
/** A file's JSON. It must be valid. */
json_t *get_json(const char *path);
