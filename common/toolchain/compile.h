/** @file
 *  One source file to one object file. Only the toolchain uses this. */
#ifndef PITFALLS_TOOLCHAIN_COMPILE_H
#define PITFALLS_TOOLCHAIN_COMPILE_H

#include "os/process.h"
#include "toolchain/toolchain.h"

/** What a file's name says that it holds. */
typedef enum language {
    LANGUAGE_UNKNOWN, /**< Nothing that we know. */
    LANGUAGE_HEADER,  /**< Not compiled by itself. */
    LANGUAGE_C,       /**< For the host's C compiler. */
    LANGUAGE_CXX,     /**< For the host's C++ compiler. */
    LANGUAGE_CUDA,    /**< For nvcc. */
} language;

/** What all the steps of one build share. */
typedef struct build_plan {
    const installation *home;     /**< Tools and cache. */
    const build_request *request; /**< What was asked for. */
    GStrv includes;               /**< The request's folders, made absolute. */
    char arch[16];                /**< "sm_80". */
    bool relocatable;             /**< Whether device code is linked across files. */
} build_plan;

/** One source file, and what came of it. */
typedef struct unit {
    char *source;   /**< Absolute. */
    char *object;   /**< In the cache; NULL if it did not compile. */
    char *messages; /**< What the compiler said. */
    bool compiled;  /**< False if the cache had it. */
    failure why;    /**< Set if the compiler could not do its work. */
} unit;

/** The language of a file, by the end of its name. */
language language_of(const char *path);
/** Finds the unit's object in the cache, or compiles it. */
void compile_unit(const build_plan *plan, unit *self);
/** Runs and frees a compiler's or linker's command in `folder`, within the limits for a build.
 *  `said` gets its output if it ran. True if it succeeded; a limit is recorded in `why`. */
bool run_tool(GStrv *command, const char *folder, char **said, failure *why);

#endif
