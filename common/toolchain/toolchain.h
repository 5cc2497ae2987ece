/** @file
 *  From source files to a program for the simulator or for a GPU, through the build cache. */
#ifndef PITFALLS_TOOLCHAIN_TOOLCHAIN_H
#define PITFALLS_TOOLCHAIN_TOOLCHAIN_H

#include "course/catalogue.h"
#include "course/installation.h"
#include "protocol/finding.h"

/** What runs the kernels. */
typedef enum device_kind {
    DEVICE_SIM, /**< The checking simulator. */
    DEVICE_GPU, /**< The card in this machine. */
} device_kind;

/** The choices that every build has. */
typedef struct build_target {
    device_kind device; /**< What the program is linked for. */
    bool optimize;      /**< Optimised code on the simulator. A GPU always gets it. */
} build_target;

/** What to build. */
typedef struct build_request {
    build_target target;    /**< For which device. */
    GStrv sources;          /**< .cu, .c and .cpp files. */
    GStrv defines;          /**< "NAME" or "NAME=value". */
    GStrv includes;         /**< Folders to search for headers. */
    const char *arch;       /**< "sm_86"; NULL for the default. */
    const char *standard;   /**< "c++20"; NULL for the compiler's default. */
    const chapter *chapter; /**< Whose header the sources get; NULL for a stranger's program. */
    bool with_tests;        /**< Adds that chapter's tests, which bring their own `main`. */
} build_request;

/** What came of a build. */
typedef struct build_result {
    char *executable;      /**< In the cache; NULL if there is no program. */
    char *first_object;    /**< In the cache: what the first source became; NULL if nothing. */
    char *messages;        /**< The compilers' warnings and errors, or our account of them. */
    finding_list refusals; /**< With no program: the unsupported features, if those are why. */
    unsigned compiled;     /**< How many files were not in the cache. */
} build_result;

/** Builds a program. True even if the sources do not compile: see `executable`. False if a file
 *  or a tool is missing, or a GPU is asked for and there is none. */
bool toolchain_build(const installation *home, const build_request *request, build_result *result,
                     failure *why);
/** Compiles a chapter's tests into the cache, so that it can serve as a `shared_cache`. */
bool toolchain_prepare_tests(const installation *home, const chapter *lesson, build_target target,
                             failure *why);
/** Frees a request's lists. */
void build_request_clear(build_request *request);
/** Frees a result. */
void build_result_clear(build_result *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(build_request, build_request_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(build_result, build_result_clear)

#endif
