#include "unit/sim/exec/rig.h"

#include "base/text.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

rig rig_create(const char *text)
{
    char *whole = text_format(".version 8.0\n.target sm_80\n.file 1 \"test.cu\"\n%s", text);
    char *error = NULL;
    ptx_module *module = ptx_parse(whole, strlen(whole), NULL, &error);
    cr_assert_not_null(module, "%s", error);
    free(whole);

    rig made = {memory_create(1 << 24), library_files_create(NULL),
                .config = {.grid = {1, 1, 1},
                           .block = {WARP_SIZE, 1, 1},
                           .step_budget = 1 << 24,
                           .output = stdout,
                           .errors = stderr}};
    made.code = program_create(made.memory, made.libraries);
    program_add_module(made.code, module);
    made.executor = executor_create(made.code);
    made.in = memory_allocate(made.memory, REGION_DEVICE, RIG_WORDS * sizeof(uint32_t));
    made.out = memory_allocate(made.memory, REGION_DEVICE, RIG_WORDS * sizeof(uint32_t));
    uint32_t words[RIG_WORDS];
    for (uint32_t i = 0; i < RIG_WORDS; i++)
        words[i] = i;
    region_write(made.in, 0, words, sizeof words);
    return made;
}

void rig_destroy(rig *self)
{
    executor_destroy(self->executor);
    program_destroy(self->code);
    memory_destroy(self->memory);
    library_files_destroy(self->libraries);
}

launch_result rig_run(rig *self, observer *listener)
{
    const uint64_t arguments[] = {self->in->address, self->out->address};
    launch config = self->config;
    config.kernel = program_kernel(self->code, NULL, "k");
    config.arguments = (const uint8_t *)arguments;
    return executor_run(self->executor, &config, listener);
}

uint32_t rig_word(const rig *self, unsigned index)
{
    uint32_t word = 0;
    region_read(self->out, index * sizeof word, &word, sizeof word);
    return word;
}
