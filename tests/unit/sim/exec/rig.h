/** @file
 *  Runs a PTX kernel `k(in, out)` straight through the executor. */
#pragma once

#include "sim/exec/executor.h"

enum { RIG_WORDS = 1 << 13 };

/** Starts the kernel's text, with `%in`, `%out`, `%thread` and `%own`, the thread's word of `out`.
 */
#define KERNEL_START                                                                   \
    ".entry k(.param .u64 in, .param .u64 out) {\n"                                    \
    ".reg .pred %p<8>; .reg .b32 %r<16>, %thread; .reg .b64 %d<8>, %in, %out, %own;\n" \
    "ld.param.u64 %in, [in]; ld.param.u64 %out, [out]; mov.u32 %thread, %tid.x;\n"     \
    "mad.wide.u32 %own, %thread, 4, %out;\n"
/** How many instructions that is. */
enum { START_INSTRUCTIONS = 4 };

/** A program, its memory and its executor. Word `i` of `in` holds `i`; `out` is never-written. */
typedef struct rig {
    memory *memory;
    library_files *libraries;
    program *code;
    executor *executor;
    region *in, *out;
    launch config; /**< One block of one warp, unless the test changes it. */
} rig;

/** Loads a module's text, which needs no header and whose file 1 is "test.cu". */
rig rig_create(const char *text);
/** Frees everything. */
void rig_destroy(rig *self);
/** Launches the kernel; `listener` may be NULL. */
launch_result rig_run(rig *self, observer *listener);
/** A word of `out`. */
uint32_t rig_word(const rig *self, unsigned index);
