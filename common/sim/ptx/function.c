#include "sim/ptx/function.h"

#include "sim/ptx/demangle.h"
#include "sim/ptx/instruction.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LABEL_RANGE = 4096 };

static void parse_block(ptx_parser *self);

void parse_pragma(ptx_parser *self)
{
    do
        lexer_expect_kind(&self->in, TOKEN_STRING, "a string");
    while (lexer_accept(&self->in, ","));
    lexer_expect(&self->in, ";");
}

/** `label`, or `label<3>` for `label0`, `label1` and `label2`. */
static void parse_branch_target(ptx_parser *self, ptx_operand *table)
{
    ptx_lexer *in = &self->in;
    ptx_token label = lexer_expect_kind(in, TOKEN_WORD, "a label");
    bool is_range = lexer_accept(in, "<");
    uint32_t count = is_range ? lexer_expect_count(in) : 1;
    if (is_range)
        lexer_expect(in, ">");
    if (count > MAX_LABEL_RANGE)
        lexer_fail(in, label, "a range of more than %d labels is not supported", MAX_LABEL_RANGE);
    for (uint32_t i = 0; i < count && !in->error; i++) {
        char *text = is_range ? text_format("%.*s%u", (int)label.length, label.start, i)
                              : text_format("%.*s", (int)label.length, label.start);
        ptx_operand target = {.kind = PTX_LABEL,
                              .name = scope_name(&self->scope, text, strlen(text))->text};
        APPEND(table->items, table->item_count, target);
        free(text);
    }
}

static ptx_operand parse_branch_targets(ptx_parser *self)
{
    ptx_token start = self->in.token;
    ptx_operand table = {.kind = PTX_LIST};
    do
        parse_branch_target(self, &table);
    while (lexer_accept(&self->in, ","));
    lexer_expect(&self->in, ";");
    arena_adopt(self->module->arena, table.items);
    for (size_t i = 0; i < table.item_count; i++)
        scope_use_label(&self->scope, &table.items[i], start);
    return table;
}

/** A label, which names the next instruction or a list of targets. */
static void parse_label(ptx_parser *self)
{
    ptx_lexer *in = &self->in;
    ptx_token token = lexer_take(in);
    lexer_expect(in, ":");
    ptx_binding declared = {.kind = BOUND_TARGETS, .operand.kind = PTX_SINK};
    if (lexer_accept(in, ".branchtargets")) {
        declared.operand = parse_branch_targets(self);
    } else if (lexer_accept(in, ".callprototype") || lexer_accept(in, ".calltargets")) {
        // They only help ptxas: the callee's own declaration says all that a call needs.
        while (lexer_before(in, ";"))
            lexer_take(in);
    } else {
        declared.kind = BOUND_LABEL;
        declared.index = (uint32_t)self->function.instruction_count;
        ptx_name *name = scope_name(&self->scope, token.start, token.length);
        name->label_function = self->module->function_count + 1;
        name->label_instruction = declared.index;
    }
    scope_declare(&self->scope, in, token, declared);
}

static void parse_statement(ptx_parser *self)
{
    ptx_lexer *in = &self->in;
    if (in->token.kind == TOKEN_WORD && token_is(lexer_peek(in), ":"))
        parse_label(self);
    else if (lexer_accept(in, ".loc"))
        parse_loc(&self->lines, in);
    else if (lexer_accept(in, ".file"))
        parse_file(&self->lines, in);
    else if (lexer_accept(in, ".pragma"))
        parse_pragma(self);
    else if (in->token.kind == TOKEN_DOTTED)
        parse_variables(self, parse_linkage(self));
    else if (token_is(in->token, "{"))
        parse_block(self);
    else if (!lexer_accept(in, ";"))
        parse_instruction(self);
}

static void parse_block(ptx_parser *self)
{
    if (!lexer_descend(&self->in))
        return;
    size_t mark = scope_open(&self->scope);
    lexer_expect(&self->in, "{");
    while (lexer_before(&self->in, "}"))
        parse_statement(self);
    scope_close(&self->scope, mark);
    lexer_ascend(&self->in);
}

/** A list in parentheses, if there is one. Returns its length. */
static size_t parse_parameters(ptx_parser *self)
{
    size_t count = 0;
    if (!lexer_accept(&self->in, "("))
        return count;
    for (; lexer_before(&self->in, ")"); count++) {
        if (count > 0)
            lexer_expect(&self->in, ",");
        parse_parameter(self);
    }
    return count;
}

/** Up to three numbers; those that are left out are 1. */
static void parse_extents(ptx_lexer *in, uint32_t extents[3])
{
    bool has_more = in->token.kind == TOKEN_SIGNED;
    for (int i = 0; i < 3; i++) {
        extents[i] = has_more ? lexer_expect_count(in) : 1;
        has_more = has_more && i < 2 && lexer_accept(in, ",");
    }
}

static bool is_among(ptx_token token, const char *const *spellings)
{
    while (*spellings && !token_is(token, *spellings))
        spellings++;
    return *spellings != NULL;
}

static void parse_tuning_directive(ptx_parser *self)
{
    static const char *const of_clusters[] = {".explicitcluster", ".reqnctapercluster",
                                              ".maxclusterrank", ".blocksareclusters", NULL};
    static const char *const for_ptxas[] = {".maxnreg",  ".minnctapersm", ".maxnctapersm",
                                            ".noreturn", ".abi_preserve", ".abi_preserve_control",
                                            NULL};
    ptx_function *function = &self->function;
    ptx_token directive = lexer_take(&self->in);
    if (token_is(directive, ".pragma")) {
        parse_pragma(self);
        return;
    }
    uint32_t extents[3];
    parse_extents(&self->in, extents);
    if (token_is(directive, ".maxntid"))
        function->max_threads = extents[0] * extents[1] * extents[2];
    else if (token_is(directive, ".reqntid"))
        memcpy(function->required_threads, extents, sizeof extents);
    else if (is_among(directive, of_clusters))
        function->uses_clusters = true;
    else if (!is_among(directive, for_ptxas))
        lexer_fail(&self->in, directive, "the directive `%.*s` is not supported here",
                   (int)directive.length, directive.start);
}

/** Everything before the body. Returns the function's name. */
static ptx_name *parse_signature(ptx_parser *self)
{
    ptx_function *function = &self->function;
    function->is_kernel = token_is(lexer_take(&self->in), ".entry");
    parse_attribute(self);
    if (!function->is_kernel)
        function->result_count = parse_parameters(self);
    ptx_token token = lexer_expect_kind(&self->in, TOKEN_WORD, "the function's name");
    ptx_name *name = scope_name(&self->scope, token.start, token.length);
    name->is_function = true;
    function->name = name->text;
    function->parameter_count = parse_parameters(self);
    while (self->in.token.kind == TOKEN_DOTTED)
        parse_tuning_directive(self);
    return name;
}

static void keep_function(ptx_parser *self, ptx_name *name)
{
    ptx_module *module = self->module;
    ptx_function *function = &self->function;
    function->source_name = arena_adopt(module->arena, ptx_demangle(function->name));
    arena_adopt(module->arena, function->variables);
    arena_adopt(module->arena, function->registers);
    arena_adopt(module->arena, function->instructions);
    APPEND(module->functions, module->function_count, *function);
    name->function_number = module->function_count;
}

void parse_function(ptx_parser *self, ptx_linkage linkage)
{
    self->function = (ptx_function){.is_visible = linkage.is_visible};
    size_t mark = scope_open(&self->scope);
    ptx_name *name = parse_signature(self);
    if (lexer_accept(&self->in, ";")) {
        free(self->function.variables);
    } else {
        lines_begin_function(&self->lines);
        parse_block(self);
        scope_check_labels(&self->scope, &self->in);
        keep_function(self, name);
    }
    scope_close(&self->scope, mark);
}
