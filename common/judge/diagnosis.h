/** @file
 *  Builds a whole program, runs it within limits, and gathers the verdict. */
#ifndef PITFALLS_JUDGE_DIAGNOSIS_H
#define PITFALLS_JUDGE_DIAGNOSIS_H

#include "os/process.h"
#include "toolchain/toolchain.h"

/** Where a run is stopped. A field of 0 takes the default. */
typedef struct run_limits {
    uint64_t seconds;      /**< For a program, by the wall clock; for a test, of processor time. */
    uint64_t instructions; /**< Warp instructions in one launch. */
    uint64_t memory;       /**< Bytes of simulated device memory. */
    uint64_t host_memory;  /**< Bytes resident in the program, the simulator's included. */
    uint64_t output;       /**< Bytes printed. */
} run_limits;

/** The defaults for a whole program. */
extern const run_limits program_limits;

/** What to diagnose. */
typedef struct diagnosis_request {
    build_request build; /**< The program. */
    GStrv arguments;     /**< For its `main`. */
    GStrv environment;   /**< More variables for it, as "NAME=value". */
    run_limits limits;   /**< Where to stop it. */
    bool capture;        /**< Keep its output and give it no input, in place of sharing ours. */
    bool sanitize_gpu;   /**< On a GPU, run it under compute-sanitizer if that is installed. */
    void (*on_built)(const build_result *built); /**< Called before it runs; may be NULL. */
    void (*on_slow)(void); /**< Called once if it runs for some seconds; may be NULL. */
} diagnosis_request;

/** The `status` of the JSON report. */
typedef enum verdict {
    VERDICT_CLEAN,         /**< No error, and the program exited with 0. */
    VERDICT_FINDINGS,      /**< At least one error. */
    VERDICT_FAILED,        /**< No error, but the program failed. */
    VERDICT_COMPILE_ERROR, /**< There is no program. */
    VERDICT_UNJUDGED,      /**< Something is unsupported, or a limit was reached. */
} verdict;

/** What was found. */
typedef struct diagnosis {
    verdict verdict;       /**< In a word. */
    finding_list findings; /**< Linked to their chapters. */
    char *build_messages;  /**< What the compilers said; may be empty. */
    bool ran;              /**< Whether the program was started. */
    bool gpu_sanitized;    /**< Whether it ran under compute-sanitizer. */
    process_result run;    /**< How it ended, and its output if that was captured. */
} diagnosis;

/** Builds and runs. False only if toolchain_build() is, or the program cannot be started. */
bool diagnose(const installation *home, const catalogue *chapters, const diagnosis_request *request,
              diagnosis *result, failure *why);
/** `limits`, with `defaults` in place of its zeroes. */
run_limits run_limits_or(run_limits limits, run_limits defaults);
/** Gives a process the simulator's limits and our options for the sanitizers. */
void run_limits_apply(const installation *home, const run_limits *limits, process_request *process);
/** A new finding that names the limit at which a process was stopped; NULL if it was not. */
finding *run_limit_finding(process_ending ending, const run_limits *limits);
/** The command's exit status for a verdict. */
exit_status verdict_status(verdict self);
/** The program's exit status as a shell would give it: 128 and up for a signal. */
int diagnosis_program_exit(const diagnosis *self);
/** The report that `--json` writes. */
json_t *diagnosis_to_json(const diagnosis *self);
/** Frees a request's lists. */
void diagnosis_request_clear(diagnosis_request *request);
/** Frees a diagnosis. */
void diagnosis_clear(diagnosis *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(diagnosis_request, diagnosis_request_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(diagnosis, diagnosis_clear)

#endif
