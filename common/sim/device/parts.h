/** @file
 *  The inside of a device, for this folder alone. Each part is known only to the module of its
 *  name, which makes and frees it. A module uses only the parts that are listed before its own. */
#ifndef PITFALLS_SIM_DEVICE_PARTS_H
#define PITFALLS_SIM_DEVICE_PARTS_H

#include "protocol/counts.h"
#include "sim/device/options.h"

struct device {
    device_options options; /**< With the defaults filled in. */
    library_files *libraries;
    reporter *findings;
    memory *memory;
    program *code;
    stream_checker *pending;
    probe_counts counts;

    struct call *call;
    struct tally *tally;
    struct output *output;
    struct streams *streams;
    struct events *events;
    struct allocations *allocations;
    struct modules *modules;
    struct kernels *kernels;
};

#endif
