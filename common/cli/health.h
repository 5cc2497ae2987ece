/** @file
 *  Checks of the machine, each made by really using the tool. */
#pragma once

#include "course/installation.h"
#include "toolchain/card.h"

typedef struct health {
    char *detail;   /**< What is there, or what is wrong. */
    char *remedy;   /**< The command that mends it; NULL if all is well. */
    bool is_mended; /**< Something was wrong, and the check has put it right. */
} health;

typedef struct examination {
    const struct health_check *check;
    const installation *home;
    const char *scratch; /**< A folder for its files. */
    char *output;        /**< What its last command said, or why that could not start. Free it. */
} examination;

typedef struct health_check {
    const char *name;
    health (*run)(examination *at);
    const char *only_for;  /**< What alone needs it; NULL if everything does. */
    bool needs_the_others; /**< Whether it says nothing new once an earlier check has failed. */
    const char *program, *option; /**< C to compile and run, if that is the check. */
} health_check;

/** The checks in order, ending with one that has no name. */
extern const health_check health_checks[];

/** Whether a card and its driver can run what a toolkit, such as "13.0", compiles. */
health health_of_card(const card *gpu, const char *cuda_version);
void health_clear(health *self);
