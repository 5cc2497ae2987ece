#include "sim/cudart/registry.h"

#include "base/text.h"
#include "sim/cudart/removed.h"
#include "sim/host/host_access.h"

#include <fatbinary_section.h>
#include <sanitizer/asan_interface.h>
#include <stdlib.h>
#include <string.h>

/** The start of a fat binary, which its entries follow. */
typedef struct fatbin_header {
    uint32_t magic;
    uint16_t version;
    uint16_t header_size;
    uint64_t size;
} fatbin_header;

/** The start of one form of the code. */
typedef struct fatbin_entry {
    uint16_t kind;
    uint16_t version;
    uint32_t header_size;
    uint64_t size;
    uint32_t compressed_size;
} fatbin_entry;

enum { FATBIN_PTX = 1 };

/** One object file's device code, or that of several which were linked together. */
typedef struct binary {
    const __fatBinC_Wrapper_t *wrapper;
    const ptx_module *module; /**< NULL for linked code, whose names are unique. */
} binary;

typedef struct host_variable {
    void *stand_in; /**< For a managed variable, the pointer through which the host reaches it. */
    size_t size;
    const char *symbol;
    const binary *binary;
    bool is_managed;
    region *placed;
} host_variable;

typedef struct registry {
    binary **binaries;
    size_t binary_count;
    size_t loaded_count;
    host_kernel *kernels;
    size_t kernel_count;
    host_variable *variables;
    size_t variable_count;
} registry;

registry *registry_create(void)
{
    return allocate(1, sizeof(registry));
}

static const fatbin_entry *find_ptx(const fatbin_header *header)
{
    const char *at = (const char *)header + header->header_size;
    const char *end = at + header->size;
    while (at < end) {
        const fatbin_entry *entry = (const fatbin_entry *)at;
        if (entry->kind == FATBIN_PTX)
            return entry;
        at += entry->header_size + entry->size;
    }
    return NULL;
}

static const ptx_module *load_module(device *gpu, const void *fatbin)
{
    const fatbin_entry *entry = find_ptx(fatbin);
    if (!entry || entry->compressed_size)
        device_refuse(gpu, "unsupported", "the simulator needs PTX, and the program's is %s",
                      entry ? "compressed: compile it with -no-compress"
                            : "missing: compile it with -arch=sm_80");
    const char *text = (const char *)entry + entry->header_size;
    char *error = NULL;
    ptx_module *module = ptx_parse(text, strnlen(text, entry->size), &error);
    if (!module)
        device_refuse(gpu, "unsupported", "the simulator cannot read the program's PTX: %s", error);
    removed_note_intrinsics(gpu, module);
    program_add_module(gpu->code, module);
    return module;
}

static void load_binaries(device *gpu)
{
    registry *self = gpu->registry;
    for (; self->loaded_count < self->binary_count; self->loaded_count++) {
        binary *next = self->binaries[self->loaded_count];
        if (next->wrapper->version != FATBINC_LINK_VERSION) {
            next->module = load_module(gpu, next->wrapper->data);
            continue;
        }
        for (void *const *part = next->wrapper->filename_or_fatbins; *part; part++)
            load_module(gpu, *part);
    }
}

static region *place(device *gpu, host_variable *variable)
{
    if (variable->placed)
        return variable->placed;
    load_binaries(gpu);
    variable->placed = program_variable(gpu->code, variable->binary->module, variable->symbol);
    if (variable->placed && variable->is_managed) {
        *(void **)variable->stand_in = (void *)(uintptr_t)variable->placed->address;
        host_watch(gpu, variable->placed);
    }
    return variable->placed;
}

static void place_managed_variables(device *gpu)
{
    for (size_t i = 0; i < gpu->registry->variable_count; i++)
        if (gpu->registry->variables[i].is_managed)
            place(gpu, &gpu->registry->variables[i]);
}

host_kernel *registry_kernel(device *gpu, const void *stub)
{
    for (size_t i = 0; i < gpu->registry->kernel_count; i++) {
        host_kernel *known = &gpu->registry->kernels[i];
        if (known->stub != stub)
            continue;
        if (known->code)
            return known;
        load_binaries(gpu);
        // The host may first use one while this kernel is pending.
        place_managed_variables(gpu);
        known->code = program_kernel(gpu->code, known->binary->module, known->symbol);
        if (!known->code)
            continue;
        known->dynamic_shared_limit = DEVICE_BLOCK_SHARED - (int)known->code->shared_bytes;
        return known;
    }
    return NULL;
}

region *registry_variable(device *gpu, const void *symbol)
{
    for (size_t i = 0; i < gpu->registry->variable_count; i++) {
        host_variable *known = &gpu->registry->variables[i];
        if (symbol && symbol == (known->is_managed ? *(void **)known->stand_in : known->stand_in))
            return place(gpu, known);
    }
    return NULL;
}

const char *registry_name_at(const device *gpu, uint64_t address)
{
    for (size_t i = 0; i < gpu->registry->variable_count; i++) {
        const host_variable *known = &gpu->registry->variables[i];
        if (!known->is_managed && address - (uintptr_t)known->stand_in < known->size)
            return known->symbol;
    }
    return NULL;
}

bool registry_owns(const device *gpu, const region *array)
{
    for (size_t i = 0; i < gpu->registry->variable_count; i++)
        if (gpu->registry->variables[i].placed == array)
            return true;
    return false;
}

void registry_reset(device *gpu)
{
    program_reset(gpu->code);
    for (size_t i = 0; i < gpu->registry->variable_count; i++)
        gpu->registry->variables[i].placed = NULL;
    place_managed_variables(gpu);
}

void **__cudaRegisterFatBinary(void *wrapper)
{
    BEGIN_QUERY(gpu);
    binary *made = allocate(1, sizeof *made);
    made->wrapper = wrapper;
    APPEND(gpu->registry->binaries, gpu->registry->binary_count, made);
    return (void **)made;
}

void __cudaRegisterFatBinaryEnd(void **handle)
{
    (void)handle;
}

/** The code stays, because a destructor that runs later may still launch it. */
void __cudaUnregisterFatBinary(void **handle)
{
    (void)handle;
}

/** The caller passes six more arguments, which say nothing. */
void __cudaRegisterFunction(void **handle, const char *stub, const char *unused, const char *symbol)
{
    (void)unused;
    BEGIN_QUERY(gpu);
    APPEND(gpu->registry->kernels, gpu->registry->kernel_count,
           (host_kernel){.stub = stub, .symbol = symbol, .binary = (binary *)handle});
}

static void add_variable(host_variable added)
{
    HOLD_DEVICE(gpu, NULL);
    APPEND(gpu->registry->variables, gpu->registry->variable_count, added);
}

void __cudaRegisterVar(void **handle, void *stand_in, const char *unused, const char *symbol,
                       int is_extern, size_t size)
{
    (void)unused, (void)is_extern;
    add_variable((host_variable){stand_in, size, symbol, (binary *)handle, false, NULL});
    // Host code that uses the stand-in means the variable. A constant's has its value, though, and
    // so lies before the zeroed data; and libraries pass empty objects around by value.
    extern char __bss_start[];
    if (size > 1 && (uintptr_t)stand_in >= (uintptr_t)__bss_start)
        __asan_poison_memory_region(stand_in, size);
}

void __cudaRegisterManagedVar(void **handle, void **pointer, const char *unused, const char *symbol)
{
    (void)unused;
    add_variable((host_variable){pointer, sizeof *pointer, symbol, (binary *)handle, true, NULL});
}

/** Called before host code first uses a `__managed__` variable. */
char __cudaInitModule(void **handle)
{
    (void)handle;
    BEGIN_QUERY(gpu);
    place_managed_variables(gpu);
    return true;
}
