#include "base/text.h"
#include "sim/code/address.h"
#include "sim/exec/machine.h"

#include <stdlib.h>
#include <string.h>

program *program_create(memory *device_memory, library_files *libraries)
{
    program *self = allocate(1, sizeof *self);
    self->memory = device_memory;
    self->libraries = libraries;
    return self;
}

void program_destroy(program *self)
{
    contexts_destroy(self);
    origins_destroy(self);
    for (size_t i = 0; i < self->symbol_count; i++) {
        symbol *named = self->symbols[i];
        if (named->routine) {
            frames_destroy(named->routine);
            routine_destroy(named->routine);
        }
        if (named->kernel) {
            free(named->kernel->public.parameter_offsets);
            free(named->kernel->public.name);
            free(named->kernel->shared_numbers);
            free(named->kernel);
        }
        free(named);
    }
    for (size_t i = 0; i < self->module_count; i++)
        ptx_module_free(self->modules[i]);
    free(self->modules);
    free(self->symbols);
    free(self->by_name);
    free(self->shared);
    free(self->objects);
    free(self);
}

static void add_symbol(program *self, symbol defined)
{
    symbol *kept = allocate(1, sizeof *kept);
    *kept = defined;
    size_t count = self->symbol_count;
    APPEND(self->by_name, count, kept);
    APPEND(self->symbols, self->symbol_count, kept);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(symbol *const *)a)->name, (*(symbol *const *)b)->name);
}

void program_add_module(program *self, ptx_module *module)
{
    APPEND(self->modules, self->module_count, module);
    for (size_t i = 0; i < module->function_count; i++) {
        const ptx_function *function = &module->functions[i];
        add_symbol(self, (symbol){function->name, module, .function = function});
    }
    for (size_t i = 0; i < module->variable_count; i++) {
        const ptx_variable *variable = &module->variables[i];
        if (!variable->is_extern || variable->space == PTX_SHARED)
            add_symbol(self, (symbol){variable->name, module, .variable = variable});
    }
    if (self->symbol_count)
        qsort(self->by_name, self->symbol_count, sizeof(symbol *), compare_names);
}

symbol *program_symbol(const program *self, const ptx_module *module, const char *name)
{
    size_t low = 0;
    for (size_t high = self->symbol_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(self->by_name[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    symbol *own = NULL;
    symbol *visible = NULL;
    for (; low < self->symbol_count && !strcmp(self->by_name[low]->name, name); low++) {
        symbol *found = self->by_name[low];
        if (found->module == module || (!module && !own))
            own = found;
        if (!visible &&
            (found->function ? found->function->is_visible : found->variable->is_visible))
            visible = found;
    }
    return own ? own : visible;
}

uint32_t program_shared_number(program *self, const ptx_variable *variable)
{
    if (variable->is_extern && variable->size == 0)
        return SHARED_DYNAMIC;
    size_t index = 0;
    while (index < self->shared_count && self->shared[index] != variable)
        index++;
    if (index + SHARED_FIRST_STATIC >= SHARED_NUMBERS)
        return 0;
    if (index == self->shared_count)
        APPEND(self->shared, self->shared_count, variable);
    return (uint32_t)index + SHARED_FIRST_STATIC;
}

static void initialise(program *self, const symbol *named)
{
    const ptx_variable *variable = named->variable;
    region_fill(named->region, 0, 0, variable->size);
    if (variable->initial_size)
        region_write(named->region, 0, variable->initial, variable->initial_size);
    for (size_t i = 0; i < variable->relocation_count; i++) {
        const ptx_relocation *relocation = &variable->relocations[i];
        symbol *target = program_symbol(self, named->module, relocation->symbol);
        uint64_t address = target ? symbol_address(self, target) + (uint64_t)relocation->addend : 0;
        uint64_t size = relocation->byte < 0 ? sizeof address : 1;
        address >>= relocation->byte < 0 ? 0 : 8 * relocation->byte;
        if (relocation->offset + size <= variable->size)
            region_write(named->region, relocation->offset, &address, size);
    }
}

static region *place_variable(program *self, symbol *named)
{
    const ptx_variable *variable = named->variable;
    if (named->region || (variable->space != PTX_GLOBAL && variable->space != PTX_CONST))
        return named->region;
    region_kind kind = variable->space == PTX_CONST ? REGION_CONSTANT
                       : variable->is_managed       ? REGION_MANAGED
                                                    : REGION_VARIABLE;
    named->region = memory_allocate(self->memory, kind, variable->size);
    if (named->region) {
        named->region->source = variable->source;
        initialise(self, named);
    }
    return named->region;
}

uint64_t symbol_address(program *self, symbol *named)
{
    if (named->function) {
        size_t number = 0;
        while (self->symbols[number] != named)
            number++;
        named->is_pointed_to = true;
        return FUNCTION_WINDOW + number * sizeof(uint64_t);
    }
    region *placed = place_variable(self, named);
    return placed ? placed->address : 0;
}

symbol *program_function_at(const program *self, uint64_t pointer)
{
    uint64_t number = (pointer - FUNCTION_WINDOW) / sizeof(uint64_t);
    if (number >= self->symbol_count || !self->symbols[number]->is_pointed_to ||
        self->symbols[number]->function->is_kernel)
        return NULL;
    return self->symbols[number];
}

routine *symbol_routine(program *self, symbol *named)
{
    if (!named->routine) {
        named->routine = allocate(1, sizeof *named->routine);
        routine_decode(named->routine, self, named);
    }
    return named->routine;
}

region *program_variable(program *self, const ptx_module *module, const char *name)
{
    symbol *named = program_symbol(self, module, name);
    if (!named)
        named = program_symbol(self, NULL, name);
    return named && named->variable ? place_variable(self, named) : NULL;
}

void program_reset(program *self)
{
    for (size_t i = 0; i < self->symbol_count; i++)
        if (self->symbols[i]->region && !self->symbols[i]->region->is_freed)
            initialise(self, self->symbols[i]);
}
