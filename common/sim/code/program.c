#include "sim/code/program.h"

#include "base/text.h"
#include "sim/code/address.h"
#include "sim/code/decode/decode.h"

#include <stdlib.h>

enum { LONGEST_TEMPLATE_ARGUMENTS = 48 };

struct program {
    linkage symbols;
    ptx_module **modules;
    size_t module_count;
};

program *program_create(memory *device_memory, library_files *libraries)
{
    program *self = allocate(1, sizeof *self);
    self->symbols = (linkage){device_memory, libraries, .by_name.record_size = sizeof(symbol *)};
    return self;
}

void program_destroy(program *self)
{
    for (size_t i = 0; i < self->symbols.symbol_count; i++)
        if (self->symbols.symbols[i]->kernel)
            free(self->symbols.symbols[i]->kernel->shared_numbers);
    linkage_clear(&self->symbols);
    for (size_t i = 0; i < self->module_count; i++)
        ptx_module_free(self->modules[i]);
    free(self->modules);
    free(self);
}

void program_add_module(program *self, ptx_module *module)
{
    APPEND(self->modules, self->module_count, module);
    linkage_add(&self->symbols, module);
}

void program_omit_passes(program *self, unsigned passes)
{
    self->symbols.omitted_passes = passes;
}

void program_reset(program *self)
{
    linkage_reset(&self->symbols);
}

static void add_shared(const linkage *symbols, kernel *linked, uint32_t number)
{
    for (size_t i = 0; i < linked->shared_count; i++)
        if (linked->shared_numbers[i] == number)
            return;
    APPEND(linked->shared_numbers, linked->shared_count, number);
    if (number >= SHARED_FIRST_STATIC) {
        const ptx_variable *variable = symbols->shared[number - SHARED_FIRST_STATIC];
        linked->shared_bytes += -linked->shared_bytes % variable->alignment + variable->size;
    }
}

/** Adds a function and its callees to what a kernel can reach. Says whether it was new. */
static bool reach(linkage *symbols, kernel *linked, symbol *function, bool *reached)
{
    if (reached[function->number])
        return false;
    reached[function->number] = true;
    const decoded_function *from = decode_function(symbols, function);
    if (!linked->dynamic_shared)
        linked->dynamic_shared = from->dynamic_shared;
    for (size_t i = 0; i < from->shared_count; i++)
        add_shared(symbols, linked, from->shared_numbers[i]);
    for (const op *at = from->ops; at < from->ops + from->op_count; at++) {
        if (at->kind == OP_CALL && at->call->callee)
            reach(symbols, linked, at->call->callee, reached);
        else if (at->kind == OP_CALL && !at->call->builtin)
            linked->calls_pointers = true;
    }
    return true;
}

static void reach_all(linkage *symbols, symbol *entry)
{
    bool *reached = allocate(symbols->symbol_count, sizeof *reached);
    reach(symbols, entry->kernel, entry, reached);
    // Decoding one function that is pointed to can take the address of another.
    for (bool grew = entry->kernel->calls_pointers; grew;) {
        grew = false;
        for (size_t i = 0; i < symbols->symbol_count; i++)
            if (symbols->symbols[i]->is_pointed_to && !symbols->symbols[i]->function->is_kernel)
                grew |= reach(symbols, entry->kernel, symbols->symbols[i], reached);
    }
    free(reached);
}

static char *readable_name(const char *name)
{
    int stem = (int)strcspn(name, "<");
    if (strlen(name + stem) > LONGEST_TEMPLATE_ARGUMENTS)
        return text_format("%.*s<...>", stem, name);
    return text_format("%s", name);
}

static void link_kernel(linkage *symbols, symbol *named)
{
    const ptx_function *function = named->function;
    kernel *linked = named->kernel = arena_allocate(&symbols->arena, sizeof *linked);
    linked->source = function;
    linked->module = named->module;
    linked->name = arena_adopt(&symbols->arena, readable_name(function->source_name));
    linked->entry = decode_function(symbols, named);
    linked->local_bytes = linked->entry->local_bytes;
    linked->parameter_offsets =
        arena_allocate(&symbols->arena, function->parameter_count * sizeof(uint32_t));
    for (size_t i = 0; i < function->parameter_count; i++) {
        uint32_t offset = linked->parameter_offsets[i] = parameter_offset(function, i);
        linked->parameter_bytes =
            offset + (uint32_t)function->variables[function->result_count + i].size;
    }
    reach_all(symbols, named);
}

static symbol *find(const program *self, const ptx_module *module, const char *name)
{
    symbol *named = linkage_symbol(&self->symbols, module, name);
    return named ? named : linkage_symbol(&self->symbols, NULL, name);
}

const kernel *program_kernel(program *self, const ptx_module *module, const char *name)
{
    symbol *named = find(self, module, name);
    if (!named || !named->function || !named->function->is_kernel)
        return NULL;
    if (!named->kernel)
        link_kernel(&self->symbols, named);
    return named->kernel;
}

region *program_variable(program *self, const ptx_module *module, const char *name)
{
    symbol *named = find(self, module, name);
    return named && named->variable && linkage_address(&self->symbols, named) ? named->region
                                                                              : NULL;
}

const linkage *program_prepare(program *self, const kernel *launched)
{
    if (launched->calls_pointers)
        reach_all(&self->symbols, find(self, launched->module, launched->source->name));
    return &self->symbols;
}
