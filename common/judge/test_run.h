/** @file
 *  Tests one exercise file against its chapter. */
#ifndef PITFALLS_JUDGE_TEST_RUN_H
#define PITFALLS_JUDGE_TEST_RUN_H

#include "judge/diagnosis.h"

/** The defaults for each of a chapter's tests. */
extern const run_limits test_limits;

/** What to test. Nothing is written outside the installation's `scratch` and `cache`. */
typedef struct test_request {
    const chapter *chapter; /**< Whose header and tests are used. */
    const char *source;     /**< The one file under test. */
    build_target target;    /**< On which device. */
    run_limits limits;      /**< For each test. */
    unsigned jobs;          /**< How many tests may run at once; 0 is 1. */
} test_request;

/** How one test ended. */
typedef enum test_outcome {
    TEST_PASSED,   /**< It reached its end with no failed check and no error finding. */
    TEST_FAILED,   /**< A check failed, an error was found, or it crashed or exited. */
    TEST_SKIPPED,  /**< It was not checked, as on a GPU if it needs the probe. */
    TEST_UNJUDGED, /**< It met a limit or an unsupported feature. */
} test_outcome;

/** One test. */
typedef struct test_result {
    char *name;            /**< "sums_every_column", or "device_work". */
    test_outcome outcome;  /**< How it ended. */
    GStrv messages;        /**< The first few reasons, other than findings. */
    size_t failed_checks;  /**< How many of its checks failed in all. */
    finding_list findings; /**< What the simulator said during it. */
    char *output;          /**< The start of what it printed; may be NULL. */
} test_result;

/** All of a chapter's tests. */
typedef struct test_run {
    exit_status status;   /**< OK if a test passed and none failed or was unjudged; USAGE if the
                               file does not compile. */
    char *build_messages; /**< What the compilers said; may be empty. */
    unsigned compiled;    /**< How many files were not in the cache. */
    test_result *tests;   /**< In source order. A limit ends the run early. */
    size_t count;         /**< Entries in `tests`. */
} test_run;

/** Builds and runs the tests, and prints nothing. False only if they could not be tried. */
bool test_chapter(const installation *home, const test_request *request, test_run *run,
                  failure *why);
/** A test by name, or NULL. */
const test_result *test_run_find(const test_run *run, const char *name);
/** Counts the tests with one outcome. */
size_t test_run_count(const test_run *run, test_outcome outcome);
/** Why a test did not pass: its first finding that counts, or else its first message. */
const char *test_result_reason(const test_result *test);
/** A new line of text that says why the run did not pass; NULL if it did. */
char *test_run_reason(const test_run *run);
/** Frees a run. */
void test_run_clear(test_run *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(test_run, test_run_clear)

#endif
