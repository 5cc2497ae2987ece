#include "base/text.h"
#include "sim/exec/machine.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

/** Lists the regions that the kernel's stores are aimed at, going by its arguments and symbols. */
static void find_written(machine *run)
{
    const routine *entry = run->kernel->entry;
    for (const preset *value = entry->presets; value < entry->presets + entry->preset_count;
         value++) {
        uint64_t address = value->value;
        if (!value->is_written_through || value->size != sizeof address ||
            value->kind == PRESET_LOCAL)
            continue;
        if (value->kind == PRESET_ARGUMENT)
            memcpy(&address, run->config->arguments + value->value, sizeof address);
        const region *target = memory_find(run->code->memory, address);
        if (target)
            APPEND(run->written, run->written_count, target);
    }
}

static void prepare(machine *run)
{
    const launch *config = run->config;
    linked_kernel *linked = run->kernel;
    if (linked->calls_pointers)
        kernel_find_shared(run->code, linked);
    if (!linked->context)
        linked->context = context_for(run->code, NULL, NULL, linked->entry);
    for (size_t i = 0; i < linked->shared_count; i++)
        run->shared_index[linked->shared_numbers[i]] = (uint16_t)(i + 1);

    run->serial = run->stamp = ++run->code->serial;
    run->threads = (unsigned)extent_volume(config->block);
    run->warp_count = (run->threads + WARP_SIZE - 1) / WARP_SIZE;
    for (unsigned thread = 0; thread < run->threads; thread++) {
        extent index = extent_index(config->block, thread);
        run->thread_indexes[0][thread] = index.x;
        run->thread_indexes[1][thread] = index.y;
        run->thread_indexes[2][thread] = index.z;
    }
    run->arguments = (region){.address = PARAMETER_WINDOW,
                              .size = config->kernel->parameter_bytes,
                              .bytes = (uint8_t *)config->arguments,
                              .kind = REGION_PARAMETERS};
    find_written(run);
}

static void list_watchers(machine *run)
{
    for (access_class kind = 0; kind < ACCESS_CLASSES; kind++) {
        size_t count = 0;
        for (observer *each = run->observers; each; each = each->next)
            if (each->on_access && !(each->ignores >> kind & 1))
                APPEND(run->watchers[kind], count, each);
        APPEND(run->watchers[kind], count, NULL);
    }
}

launch_result launch_run(program *code, const launch *config, observer *observers)
{
    machine *run = allocate(1, sizeof *run);
    run->code = code;
    run->config = config;
    run->kernel = (linked_kernel *)config->kernel;
    run->observers = observers;
    prepare(run);

    // The host program may have set a rounding mode, traps or flushing that a GPU would not see.
    fenv_t host_environment;
    fegetenv(&host_environment);
    fesetenv(FE_DFL_ENV);
    TELL(run, on_launch, config);
    list_watchers(run);
    blocks_run(run);
    launch_result result = {run->end, run->instructions, run->instructions};
    TELL(run, on_launch_end, &result);
    fesetenv(&host_environment);

    code->clock += machine_ticks(run);
    blocks_destroy(run);
    for (access_class kind = 0; kind < ACCESS_CLASSES; kind++)
        free(run->watchers[kind]);
    free(run->written);
    free(run);
    return result;
}
