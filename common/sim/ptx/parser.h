/** @file
 *  The parser's state, and the rules of the grammar that its files share. */
#ifndef PITFALLS_SIM_PTX_PARSER_H
#define PITFALLS_SIM_PTX_PARSER_H

#include "sim/ptx/lines.h"
#include "sim/ptx/scope.h"

/** A growing string of bytes. */
typedef struct ptx_bytes {
    uint8_t *bytes; /**< From grow(). */
    size_t size;    /**< Bytes in use. */
} ptx_bytes;

/** The DWARF sections. A symbol's address is its number in `symbols`, from 1, times 2^32. */
typedef struct ptx_sections {
    ptx_bytes info;          /**< `.debug_info`. */
    ptx_bytes abbreviations; /**< `.debug_abbrev`. */
    ptx_bytes locations;     /**< `.debug_loc`. */
    ptx_name **symbols;      /**< The labels and variables whose addresses they hold. */
    size_t symbol_count;     /**< Entries in `symbols`. */
} ptx_sections;

/** One parse. */
typedef struct ptx_parser {
    ptx_lexer in;           /**< The text. */
    ptx_module *module;     /**< The result so far. */
    ptx_function function;  /**< The function being read. */
    ptx_scope scope;        /**< Names. */
    ptx_lines lines;        /**< Source positions. */
    ptx_sections sections;  /**< Debugging data. */
    hash_table mnemonics;   /**< Instructions without operands, by spelling. */
    uint64_t initial_bytes; /**< In all initialisers so far. */
} ptx_parser;

/** How a declaration is linked. */
typedef struct ptx_linkage {
    bool is_extern;  /**< `.extern`. */
    bool is_visible; /**< `.visible`, `.weak` or `.common`. */
} ptx_linkage;

/** The type that a token such as `.f32` names, or PTX_NO_TYPE. */
ptx_type type_named(ptx_token token);
/** Appends the low `size` bytes of a value, lowest first. */
void bytes_append(ptx_bytes *self, uint64_t value, unsigned size);
/** A variable's name in the source, unqualified, for the caller to free; NULL if the compiler
 *  made the variable up. */
char *demangle_variable(const char *symbol);

/** Any of `.extern`, `.visible`, `.weak` and `.common`. */
ptx_linkage parse_linkage(ptx_parser *self);
/** `.attribute(...)`, if it comes next. Returns whether it says `.managed`. */
bool parse_attribute(ptx_parser *self);
/** The strings and semicolon after `.pragma`. */
void parse_pragma(ptx_parser *self);
/** A whole declaration of variables or registers, in the module or in a block. */
void parse_variables(ptx_parser *self, ptx_linkage linkage);
/** One parameter or result, which is added to the function. */
void parse_parameter(ptx_parser *self);

/** The shape of a variable, as its initialiser needs it. */
typedef struct ptx_shape {
    /** Bytes in the whole variable (0 if it is open), in a row, and so on down to an element. */
    uint64_t sizes[10];
    unsigned rank; /**< Levels of braces; a vector adds one. */
} ptx_shape;

/** What follows the `=` of a variable. */
void parse_initialiser(ptx_parser *self, ptx_variable *variable, const ptx_shape *shape);
/** A declaration or definition that starts with `.entry` or `.func`. */
void parse_function(ptx_parser *self, ptx_linkage linkage);
/** An instruction with its guard, which is added to the function. */
void parse_instruction(ptx_parser *self);
/** One operand of an instruction whose opcode has been read. */
ptx_operand parse_operand(ptx_parser *self, const char *opcode);
/** What follows `.section`. */
void parse_section(ptx_parser *self);

#endif
