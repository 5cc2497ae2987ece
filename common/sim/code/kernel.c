#include "base/text.h"
#include "sim/code/address.h"
#include "sim/code/linkage.h"

#include <string.h>

enum { LONGEST_TEMPLATE_ARGUMENTS = 48 };

uint32_t parameter_offset(const ptx_function *function, size_t parameter)
{
    const ptx_variable *parameters = function->variables + function->result_count;
    uint32_t offset = 0;
    for (size_t i = 0;; i++) {
        offset += -offset % parameters[i].alignment;
        if (i == parameter)
            return offset;
        offset += (uint32_t)parameters[i].size;
    }
}

static void add_shared(const program *code, linked_kernel *linked, uint32_t number)
{
    for (size_t i = 0; i < linked->shared_count; i++)
        if (linked->shared_numbers[i] == number)
            return;
    APPEND(linked->shared_numbers, linked->shared_count, number);
    if (number >= SHARED_FIRST_STATIC) {
        const ptx_variable *variable = code->shared[number - SHARED_FIRST_STATIC];
        uint64_t *bytes = &linked->public.shared_bytes;
        *bytes += -*bytes % variable->alignment + variable->size;
    }
}

static void search(program *code, linked_kernel *linked, const routine *from, uint64_t visit);

static void search_function(program *code, linked_kernel *linked, symbol *function, uint64_t visit)
{
    if (function->visit == visit)
        return;
    function->visit = visit;
    search(code, linked, symbol_routine(code, function), visit);
}

static void search(program *code, linked_kernel *linked, const routine *from, uint64_t visit)
{
    if (!linked->dynamic_shared)
        linked->dynamic_shared = from->dynamic_shared;
    for (size_t i = 0; i < from->shared_count; i++)
        add_shared(code, linked, from->shared_numbers[i]);
    for (const op *at = from->ops; at < from->ops + from->op_count; at++) {
        if (at->kind != OP_CALL || at->call->builtin)
            continue;
        if (at->call->callee)
            search_function(code, linked, at->call->callee, visit);
        else
            linked->calls_pointers = true;
    }
}

void kernel_find_shared(program *self, linked_kernel *linked)
{
    uint64_t visit = ++self->serial;
    search(self, linked, linked->entry, visit);
    // Decoding one function that is pointed to can take the address of another.
    for (bool grew = linked->calls_pointers; grew;) {
        grew = false;
        for (size_t i = 0; i < self->symbol_count; i++) {
            symbol *named = self->symbols[i];
            if (named->is_pointed_to && !named->function->is_kernel && named->visit != visit) {
                search_function(self, linked, named, visit);
                grew = true;
            }
        }
    }
}

static char *readable_name(const char *name)
{
    int stem = (int)strcspn(name, "<");
    if (strlen(name + stem) > LONGEST_TEMPLATE_ARGUMENTS)
        return text_format("%.*s<...>", stem, name);
    return text_format("%s", name);
}

static linked_kernel *link_kernel(program *self, symbol *named)
{
    const ptx_function *function = named->function;
    linked_kernel *linked = allocate(1, sizeof *linked);
    linked->entry = symbol_routine(self, named);
    linked->public = (kernel){
        .source = function,
        .module = named->module,
        .name = readable_name(function->source_name),
        .parameter_offsets = allocate(function->parameter_count, sizeof(uint32_t)),
        .local_bytes = linked->entry->local_bytes,
    };
    for (size_t i = 0; i < function->parameter_count; i++) {
        uint32_t offset = linked->public.parameter_offsets[i] = parameter_offset(function, i);
        linked->public.parameter_bytes =
            offset + (uint32_t)function->variables[function->result_count + i].size;
    }
    kernel_find_shared(self, linked);
    return linked;
}

const kernel *program_kernel(program *self, const ptx_module *module, const char *name)
{
    symbol *named = program_symbol(self, module, name);
    if (!named)
        named = program_symbol(self, NULL, name);
    if (!named || !named->function || !named->function->is_kernel)
        return NULL;
    if (!named->kernel)
        named->kernel = link_kernel(self, named);
    return &named->kernel->public;
}
