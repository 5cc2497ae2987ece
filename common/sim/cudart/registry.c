#include "sim/cudart/registry.h"

#include "base/text.h"
#include "sim/cudart/fatbin.h"
#include "sim/cudart/removed.h"

#include <fatbinary_section.h>
#include <stdlib.h>
#include <string.h>

/** One object file's device code, or that of several which were linked together. */
typedef struct binary {
    const __fatBinC_Wrapper_t *wrapper;
    const ptx_module *module; /**< NULL for linked code, whose names are unique. */
} binary;

typedef enum entry_kind { ENTRY_KERNEL, ENTRY_VARIABLE, ENTRY_MANAGED } entry_kind;

/** A symbol of the device's that the host knows by an address of its own. */
typedef struct entry {
    entry_kind kind;
    void *address; /**< For a managed variable, of the pointer through which the host reaches it. */
    const char *symbol;
    const binary *binary;
    device_function *function;
    const region *variable;
} entry;

typedef struct registry {
    binary **binaries;
    size_t binary_count;
    size_t loaded_count;
    entry *entries;
    size_t entry_count;
} registry;

static registry *the_registry(void)
{
    if (!runtime.registry)
        runtime.registry = allocate(1, sizeof(registry));
    return runtime.registry;
}

static const ptx_module *load_module(const void *fatbin)
{
    const char *problem = NULL;
    char *text = fatbin_read_ptx(fatbin, &problem);
    if (!text)
        call_refuse(KIND_UNSUPPORTED, problem);
    const ptx_module *module = NULL;
    call_result(device_load(runtime.gpu, text, strlen(text), &module));
    free(text);
    removed_note_intrinsics(module);
    return module;
}

static void load_binaries(registry *self)
{
    for (; self->loaded_count < self->binary_count; self->loaded_count++) {
        binary *next = self->binaries[self->loaded_count];
        if (next->wrapper->version != FATBINC_LINK_VERSION) {
            next->module = load_module(next->wrapper->data);
            continue;
        }
        for (void *const *part = next->wrapper->filename_or_fatbins; *part; part++)
            load_module(*part);
    }
}

static const region *place(registry *self, entry *known)
{
    if (known->variable)
        return known->variable;
    load_binaries(self);
    known->variable = device_find_variable(runtime.gpu, known->binary->module, known->symbol);
    if (known->variable && known->kind == ENTRY_MANAGED)
        *(void **)known->address = (void *)known->variable->address;
    return known->variable;
}

static void place_managed_variables(registry *self)
{
    for (size_t i = 0; i < self->entry_count; i++)
        if (self->entries[i].kind == ENTRY_MANAGED)
            place(self, &self->entries[i]);
}

cudaError_t registry_function(const void *stub, device_function **found)
{
    registry *self = the_registry();
    for (size_t i = 0; i < self->entry_count; i++) {
        entry *known = &self->entries[i];
        if (known->kind != ENTRY_KERNEL || known->address != stub)
            continue;
        if (!known->function) {
            load_binaries(self);
            // The host may first use one while this kernel is pending.
            place_managed_variables(self);
            known->function =
                device_find_function(runtime.gpu, known->binary->module, known->symbol);
        }
        *found = known->function;
        if (*found)
            return cudaSuccess;
    }
    return call_fails(stub ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction,
                      TOPIC_LAUNCH, "the function that it is given is not a __global__ function");
}

cudaError_t registry_variable(const void *symbol, const region **found)
{
    registry *self = the_registry();
    *found = NULL;
    for (size_t i = 0; symbol && !*found && i < self->entry_count; i++) {
        entry *known = &self->entries[i];
        if (known->kind == ENTRY_MANAGED
                ? symbol == *(void **)known->address
                : known->kind == ENTRY_VARIABLE && symbol == known->address)
            *found = place(self, known);
    }
    if (*found)
        return cudaSuccess;
    return call_fails(cudaErrorInvalidSymbol, TOPIC_COPY,
                      "its symbol must be a __device__ or __constant__ variable itself: not its "
                      "address, its name in quotes or a pointer from cudaMalloc");
}

void **__cudaRegisterFatBinary(void *wrapper)
{
    BEGIN_QUERY(gpu);
    registry *self = the_registry();
    binary *made = allocate(1, sizeof *made);
    made->wrapper = wrapper;
    APPEND(self->binaries, self->binary_count, made);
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

static void add_entry(entry_kind kind, void *address, const char *symbol, void **handle)
{
    HOLD_RUNTIME(gpu);
    registry *self = the_registry();
    APPEND(self->entries, self->entry_count,
           (entry){kind, address, symbol, .binary = (binary *)handle});
}

/** The caller passes six more arguments, which say nothing. */
void __cudaRegisterFunction(void **handle, void *stub, const char *unused, const char *symbol)
{
    (void)unused;
    add_entry(ENTRY_KERNEL, stub, symbol, handle);
}

void __cudaRegisterVar(void **handle, void *stand_in, const char *unused, const char *symbol,
                       int is_extern, size_t size)
{
    (void)unused, (void)is_extern;
    BEGIN_QUERY(gpu);
    add_entry(ENTRY_VARIABLE, stand_in, symbol, handle);
    runtime.host->add_stand_in(stand_in, size, symbol);
}

void __cudaRegisterManagedVar(void **handle, void **pointer, const char *unused, const char *symbol)
{
    (void)unused;
    add_entry(ENTRY_MANAGED, (void *)pointer, symbol, handle);
}

/** Called before host code first uses a `__managed__` variable. */
char __cudaInitModule(void **handle)
{
    (void)handle;
    BEGIN_QUERY(gpu);
    place_managed_variables(the_registry());
    return true;
}
