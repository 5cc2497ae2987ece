/** @file
 *  PTX for the parser's tests. */
#pragma once

#include "sim/ptx/module.h"

/** What every module starts with; it takes three lines. */
#define PTX_HEADER ".version 8.0\n.target sm_80\n.address_size 64\n"

/** sample.cu, compiled with `-G`. */
extern const char ptx_debug_sample[];
/** sample.cu, compiled with `-lineinfo`. */
extern const char ptx_optimised_sample[];

/** Parses a text, and fails the test if it is refused. */
ptx_module *parse_or_fail(const char *text);
/** Parses a kernel `k` whose body is given. */
ptx_module *parse_body(const char *body);
