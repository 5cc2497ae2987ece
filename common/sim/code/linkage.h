/** @file
 *  The inside of a program: its symbols, and what outlives a launch. */
#ifndef PITFALLS_SIM_CODE_LINKAGE_H
#define PITFALLS_SIM_CODE_LINKAGE_H

#include "sim/code/code.h"

/** A kernel, and the code that it can reach. */
typedef struct linked_kernel {
    kernel public;                      /**< What the runtime sees. */
    routine *entry;                     /**< Its own code. */
    uint32_t *shared_numbers;           /**< The shared arrays that it can reach. */
    size_t shared_count;                /**< Entries in `shared_numbers`. */
    const ptx_variable *dynamic_shared; /**< What it calls its dynamic shared memory. */
    bool calls_pointers;                /**< So what it can reach grows as addresses are taken. */
    struct context *context;            /**< The root of its chains of calls. */
} linked_kernel;

/** A function or module-scope variable. */
typedef struct symbol {
    const char *name;             /**< As in the PTX. */
    const ptx_module *module;     /**< Where it is defined. */
    const ptx_function *function; /**< One of these two is set. */
    const ptx_variable *variable; /**< One of these two is set. */
    routine *routine;             /**< The function, once decoded. */
    linked_kernel *kernel;        /**< The kernel, once asked for. */
    region *region;               /**< The variable, once placed. */
    bool is_pointed_to;           /**< The function's address has been taken. */
    uint64_t visit;               /**< The last search that met it. */
} symbol;

/** See program.h. */
struct program {
    memory *memory;                 /**< Where the variables live. */
    library_files *libraries;       /**< Whose each source file is; not owned. */
    ptx_module **modules;           /**< Owned. */
    size_t module_count;            /**< Entries in `modules`. */
    symbol **symbols;               /**< In the order of their function pointers. */
    symbol **by_name;               /**< The same, sorted. */
    size_t symbol_count;            /**< Entries in both. */
    const ptx_variable **shared;    /**< Static shared arrays, from SHARED_FIRST_STATIC. */
    size_t shared_count;            /**< Entries in `shared`. */
    local_object *objects;          /**< Every placed local variable. */
    size_t object_count;            /**< Entries in `objects`. */
    struct origin_record **origins; /**< Where never-written values were read. */
    size_t origin_count;            /**< Entries in `origins`. */
    struct context **contexts;      /**< Every chain of calls that has run. */
    size_t context_count;           /**< Entries in `contexts`. */
    uint32_t site_count;            /**< Sites made so far. */
    uint64_t serial;                /**< Stamps launches, searches and cached look-ups. */
    uint64_t clock;                 /**< What `%clock64` read at the end of the last launch. */
    region *grid_workspace;         /**< The counter behind `grid.sync()`. */
};

/** The definition that `name` means in `module`, or NULL. */
symbol *program_symbol(const program *self, const ptx_module *module, const char *name);
/** A symbol's address in its own space; 0 if a limit leaves it without one. */
uint64_t symbol_address(program *self, symbol *named);
/** A function, decoded on first use. */
routine *symbol_routine(program *self, symbol *named);
/** The function that a pointer points to, or NULL. */
symbol *program_function_at(const program *self, uint64_t pointer);
/** A shared array's number, as address.h uses it; 0 if there are too many. */
uint32_t program_shared_number(program *self, const ptx_variable *variable);
/** Finds the shared arrays that a kernel can reach, and their size. */
void kernel_find_shared(program *self, linked_kernel *linked);
/** Where a kernel's parameter lies within the argument bytes. */
uint32_t parameter_offset(const ptx_function *function, size_t parameter);

/** Decodes a function into `made`. What is unsupported is refused only if it is reached. */
void routine_decode(routine *made, program *code, const symbol *function);
/** Frees a routine. */
void routine_destroy(routine *self);

#endif
