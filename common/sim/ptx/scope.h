/** @file
 *  What each name means, in the module and in the nested blocks of a function. */
#pragma once

#include "base/table.h"
#include "sim/ptx/lexer.h"
#include "sim/ptx/syntax.h"

/** What a block can declare. */
typedef enum binding_kind {
    BOUND_REGISTER,
    BOUND_RANGE,    /**< `%r<10>`. */
    BOUND_VARIABLE, /**< `index` into the function's variables. */
    BOUND_LABEL,    /**< `index` of an instruction. */
    BOUND_TARGETS,  /**< A prototype, or call or branch targets, which stand for `operand`. */
} binding_kind;

typedef struct ptx_binding {
    binding_kind kind; /**< Says which of the next five hold. */
    ptx_type type;     /**< A register's. */
    uint32_t width;    /**< A register's elements: 1 unless it is a vector. */
    uint32_t count;    /**< Registers in a range. */
    uint32_t index;
    ptx_operand operand;
    struct ptx_name *name;       /**< What is declared; for a range, the prefix. */
    unsigned depth;              /**< Of its block, from 1; 0 once that has closed. */
    struct ptx_binding *hidden;  /**< The declaration of the name in an outer block. */
    struct ptx_binding *earlier; /**< The declaration before it, of any name. */
} ptx_binding;

/** Everything that is known of one spelling. Numbers count from 1, so that 0 is none. */
typedef struct ptx_name {
    const char *text;                 /**< Owned by the module. */
    ptx_binding *binding;             /**< Its innermost declaration. */
    ptx_binding *range;               /**< The innermost range that has it as prefix. */
    struct register_use *uses;        /**< The registers that it has been found to mean. */
    struct label_use *pending;        /**< Uses as a label that wait for their block to close. */
    size_t variable_number;           /**< In the module's variables. */
    size_t function_number;           /**< In the module's functions. */
    bool is_function;                 /**< Declared as one, with or without a body. */
    size_t label_function;            /**< For DWARF: the function with the last such label. */
    uint32_t label_instruction;       /**< For DWARF: the index that the label has there. */
    ptx_variable *described;          /**< For DWARF: the variable, in any scope. */
    ptx_register *described_register; /**< For DWARF: the register, in the function at hand. */
} ptx_name;

/** The names of a module, and the blocks that are open. */
typedef struct ptx_scope {
    hash_table names;    /**< Of ptx_name. */
    arena *module_arena; /**< Owns the names' texts. */
    ptx_binding *latest; /**< The newest declaration in an open block. */
    unsigned depth;
    struct label_use *label_uses; /**< Every use of a label in this function, newest first. */
    size_t label_use_count;
} ptx_scope;

/** The record of a spelling, made on first use. */
ptx_name *scope_name(ptx_scope *self, const char *text, size_t length);
/** Opens a block, and returns the mark to close it with. */
size_t scope_open(ptx_scope *self);
/** Closes the innermost block, and gives its labels to the operands in it that name them. */
void scope_close(ptx_scope *self, size_t mark);
/** Declares a name in the innermost block; fails if it is declared there already. */
void scope_declare(ptx_scope *self, ptx_lexer *in, ptx_token name, ptx_binding declared);
/** The innermost declaration that covers a name, or NULL. */
const ptx_binding *scope_find(const ptx_scope *self, const ptx_name *name);
/** The index of the first element of a declared register, which is added to `function` on its
 *  first use. */
uint32_t scope_register(ptx_scope *self, ptx_name *name, const ptx_binding *declared,
                        ptx_function *function);
/** Notes that a PTX_LABEL operand, which must not move any more, names a label. */
void scope_use_label(ptx_scope *self, ptx_operand *operand, ptx_token at);
/** After a function: fails if it used a name that it never declared. */
void scope_check_labels(ptx_scope *self, ptx_lexer *in);
