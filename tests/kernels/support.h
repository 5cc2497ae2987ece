/** @file
 *  Runs the kernels of scenarios/ on a device, with no host program. The tests start in the
 *  repository's root. */
#pragma once

#include "base/text.h"
#include "unit/sim/device/plain.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

/** What scenario.cuh describes. */
typedef struct scenario {
    char name[64];
    char expected[64];
    uint32_t blocks, threads;
    unsigned marked_line;
} scenario;

/** A file of scenarios/, compiled in one way. */
typedef struct scenario_file {
    char *ptx;
    char *library_folders;
    scenario *items;
    size_t count;
} scenario_file;

/** Reads "ordering", say, as compiled for "debug" or "optimised". */
scenario_file scenario_file_read(const char *name, const char *build);
/** Frees it. */
void scenario_file_clear(scenario_file *self);
/** The scenario of that name, which must be there. */
const scenario *scenario_named(const scenario_file *file, const char *name);

/** A device with the file's kernels on it. */
device *device_with(const scenario_file *file, device_options options);
/** Launches a scenario on new arrays, and waits. Returns the first status that is not DEVICE_OK. */
device_status scenario_run(device *gpu, const scenario *chosen);
/** A device's findings so far. */
const finding_list *findings_of(const device *gpu);

/** A file's bytes with a zero after them, for the caller to free. `size` may be NULL. */
char *read_file(const char *path, size_t *size);
/** Every suite's `.fini`. Once a test is over, Criterion heeds a crash, but no assertion and no
 *  exit status. */
void crash_on_a_leak(void);
