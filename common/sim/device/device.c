#include "sim/device/device.h"

#include "base/text.h"
#include "protocol/status.h"
#include "sim/device/parts.h"

#include <stdlib.h>

static device_options with_defaults(device_options given)
{
    given.memory_limit = given.memory_limit ? given.memory_limit : DEFAULT_MAX_MEMORY;
    given.instruction_limit =
        given.instruction_limit ? given.instruction_limit : DEFAULT_MAX_INSTRUCTIONS;
    given.output = given.output ? given.output : stdout;
    given.errors = given.errors ? given.errors : stderr;
    return given;
}

device *device_create(const device_options *options)
{
    device *gpu = allocate(1, sizeof *gpu);
    gpu->options = with_defaults(*options);
    gpu->libraries = library_files_create(options->library_folders);
    gpu->findings = reporter_create(options->report_path);
    gpu->memory = memory_create(gpu->options.memory_limit);
    gpu->code = program_create(gpu->memory, gpu->libraries);
    gpu->pending =
        stream_checker_create(gpu->findings, options->host ? options->host->guard : NULL);
    gpu->call = call_create();
    gpu->tally = tally_create();
    gpu->output = output_create(gpu->options.output);
    gpu->streams = streams_create();
    gpu->events = events_create();
    gpu->allocations = allocations_create();
    gpu->modules = modules_create();
    gpu->kernels = kernels_create(gpu->code);
    return gpu;
}

void device_destroy(device *gpu)
{
    reporter_finish(gpu->findings);
    kernels_destroy(gpu->kernels);
    modules_destroy(gpu->modules);
    allocations_destroy(gpu->allocations);
    events_destroy(gpu->events);
    streams_destroy(gpu->streams);
    output_destroy(gpu->output);
    free(gpu->tally);
    call_destroy(gpu->call);
    program_destroy(gpu->code);
    memory_destroy(gpu->memory);
    stream_checker_destroy(gpu->pending); // The regions held its notes.
    reporter_destroy(gpu->findings);
    library_files_destroy(gpu->libraries);
    free(gpu);
}

void device_reset(device *gpu)
{
    streams_reset(gpu);
    events_reset(gpu->events);
    allocations_reset(gpu);
    program_reset(gpu->code);
}

void device_forked(device *gpu)
{
    call_forked(gpu->call);
    reporter_forked(gpu->findings);
    output_discard(gpu->output);
}

const device_options *device_options_of(const device *gpu)
{
    return &gpu->options;
}

reporter *device_reporter(const device *gpu)
{
    return gpu->findings;
}

memory *device_memory(const device *gpu)
{
    return gpu->memory;
}

library_files *device_libraries(const device *gpu)
{
    return gpu->libraries;
}
