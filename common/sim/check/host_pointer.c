#include "sim/check/checker.h"

#include <string.h>

/** The number, from 1, of the pointer argument that a host address most likely came from; or 0. */
static size_t argument_behind(const launch *config, uint64_t address)
{
    const ptx_function *function = config->kernel->source;
    size_t best = 0;
    uint64_t nearest = UINT32_MAX;
    bool is_nested = false;
    for (size_t i = 0; i < function->parameter_count; i++) {
        const ptx_variable *parameter = &function->variables[i];
        for (uint64_t at = 0, pointer = 0; at + sizeof pointer <= parameter->size;
             at += sizeof pointer) {
            memcpy(&pointer, config->arguments + config->kernel->parameter_offsets[i] + at,
                   sizeof pointer);
            if (address - pointer < nearest) {
                nearest = address - pointer;
                best = i + 1;
                is_nested = parameter->is_array;
            }
        }
    }
    return is_nested ? 0 : best;
}

static finding *host_data(const launch *config, const access_fault *fault)
{
    size_t argument = argument_behind(config, fault->address);
    const char *name =
        argument ? config->kernel->source->variables[argument - 1].source.name : NULL;
    phrase pointer = name       ? phrase_of("`%s`", name)
                     : argument ? phrase_of("argument %zu", argument)
                                : phrase_of("a pointer");
    finding *item = finding_create(KIND_HOST_POINTER, argument ? TOPIC_ARGUMENT : TOPIC_NESTED,
                                   "kernel `%s` uses host memory through %s", name_kernel(config),
                                   pointer.text);
    finding_add(item, locate_fault(config, fault), "an address in the host's memory");
    finding_add(item, locate_line(config, config->launched_at), "%s%s",
                argument ? "the launch passes a host address as " : "the kernel is launched here",
                argument ? pointer.text : "");
    if (!argument)
        finding_explain(item, "The pointer is not an argument itself: it reached the kernel inside "
                              "a struct or an array.");
    finding_explain(item,
                    "A kernel cannot reach memory from malloc, new, the stack or a host global. A "
                    "GPU stops it with \"an illegal memory access was encountered\".");
    return item;
}

static finding *host_function(const launch *config, const access_fault *fault)
{
    finding *item =
        finding_create(KIND_HOST_POINTER, TOPIC_NESTED,
                       "kernel `%s` calls through a pointer that is not to a device function",
                       name_kernel(config));
    finding_add(item, locate_event(config, &fault->by), "makes the call");
    finding_add(item, locate_line(config, config->launched_at), "the kernel is launched here");
    finding_explain(item, "A function's address is good in a kernel only if device code took it.");
    return item;
}

static void on_fault(observer *base, const access_fault *fault)
{
    checker *self = (checker *)base;
    report_key key = checker_line_key(self, KIND_HOST_POINTER, fault->by.site);
    bool is_data = fault->cause == FAULT_NO_REGION && is_host_address(fault->address);
    if ((is_data || fault->cause == FAULT_BAD_CALL) && !checker_repeat(self, key, 1))
        checker_say(self, key, (is_data ? host_data : host_function)(self->config, fault), 1,
                    "launches");
}

const checker_class host_pointer_checker = {sizeof(checker), .callbacks = {.on_fault = on_fault}};
