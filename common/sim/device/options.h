/** @file
 *  What a device is made with. */
#ifndef PITFALLS_SIM_DEVICE_OPTIONS_H
#define PITFALLS_SIM_DEVICE_OPTIONS_H

#include "sim/device/hooks.h"
#include "sim/record/recorder.h"

/** Zeroed, these are the defaults. What they point to must outlive the device. */
typedef struct device_options {
    uint64_t memory_limit;      /**< In bytes. */
    uint64_t instruction_limit; /**< For each launch. */
    bool skips_kernels; /**< Launches do nothing, to see whether a result depends on them. */
    const char *library_folders; /**< The toolkit's and the system's, a path on each line. */
    const char *moved_folders;   /**< Where sources now lie, as moves_apply() takes it. */
    const char *report_path;     /**< Findings are also written here, as they are made. */
    FILE *output;                /**< For kernels' `printf`, in place of the standard output. */
    FILE *errors;                /**< For their assertions, in place of the standard error. */
    record_options recording;
    observer *observers; /**< A list that hears of every launch after the checkers. */
    const host_hooks *host;
} device_options;

#endif
