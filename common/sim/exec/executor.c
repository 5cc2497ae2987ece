#include "sim/exec/executor.h"

#include "base/text.h"
#include "sim/exec/blocks.h"
#include "sim/exec/sites.h"
#include "sim/exec/taint.h"
#include "sim/exec/warp.h"

#include <fenv.h>
#include <stdlib.h>

executor *executor_create(program *code)
{
    executor *self = allocate(1, sizeof *self);
    self->code = code;
    self->functions.record_size = sizeof(function_state);
    self->origin_records.record_size = sizeof(origin_record);
    return self;
}

void executor_destroy(executor *self)
{
    for (size_t i = 0; i < self->frame_count; i++)
        bank_release(&self->frames[i]->registers);
    free(self->frames);
    free(self->objects);
    free(self->origins);
    table_clear(&self->origin_records);
    table_clear(&self->functions);
    arena_clear(&self->arena);
    free(self);
}

void executor_omit_shortcuts(executor *self, unsigned shortcuts)
{
    self->omitted_shortcuts = shortcuts;
}

/** Lists the regions that the kernel's stores are aimed at, going by its arguments and symbols. */
static void find_written(machine *run)
{
    const decoded_function *entry = run->kernel->entry;
    for (const preset *value = entry->presets; value < entry->presets + entry->preset_count;
         value++) {
        uint64_t address = value->value;
        if (!value->is_written_through || value->size != sizeof address ||
            value->kind == PRESET_LOCAL)
            continue;
        if (value->kind == PRESET_ARGUMENT)
            memcpy(&address, run->config->arguments + value->value, sizeof address);
        const region *target = memory_find(run->symbols->memory, address);
        if (target)
            table_record(&run->written, &target->address, sizeof target->address);
    }
}

static void prepare(machine *run)
{
    const launch *config = run->config;
    run->root = context_for(run, NULL, NULL, run->kernel->entry);
    for (size_t i = 0; i < run->kernel->shared_count; i++)
        run->shared_index[run->kernel->shared_numbers[i]] = (uint16_t)(i + 1);
    run->serial = run->stamp = ++run->owner->serial;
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
    for (const observer *each = run->observers; each; each = each->next)
        run->tells_instructions |= each->on_instruction != NULL;
    for (access_class kind = 0; kind < ACCESS_CLASSES; kind++) {
        size_t count = 0;
        for (observer *each = run->observers; each; each = each->next)
            if (each->on_access && !(each->ignores >> kind & 1))
                APPEND(run->watchers[kind], count, each);
        APPEND(run->watchers[kind], count, NULL);
    }
}

launch_result executor_run(executor *self, const launch *config, observer *observers)
{
    machine *run = allocate(1, sizeof *run);
    run->owner = self;
    run->symbols = program_prepare(self->code, config->kernel);
    run->config = config;
    run->kernel = config->kernel;
    run->observers = observers;
    prepare(run);

    // The host program may have set a rounding mode, traps or flushing that a GPU would not see.
    fenv_t host_environment;
    fegetenv(&host_environment);
    fesetenv(FE_DFL_ENV);
    TELL(run, on_launch, config);
    list_watchers(run);
    blocks_run(run);
    launch_result result = {run->end, run->instructions, run->steps};
    TELL(run, on_launch_end, &result);
    fesetenv(&host_environment);

    self->clock += machine_ticks(run);
    blocks_destroy(run);
    for (access_class kind = 0; kind < ACCESS_CLASSES; kind++)
        free(run->watchers[kind]);
    table_clear(&run->written);
    free(run);
    return result;
}
