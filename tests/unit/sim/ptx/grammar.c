#include "base/text.h"
#include "unit/sim/ptx/support.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static ptx_module *module;

static void free_module(void)
{
    ptx_module_free(module);
}

TestSuite(ptx_grammar, .fini = free_module);

static const ptx_instruction *instruction(size_t index)
{
    cr_assert_lt(index, module->functions[0].instruction_count);
    return &module->functions[0].instructions[index];
}

static const ptx_operand *operand(size_t index, size_t place)
{
    cr_assert_lt(place, instruction(index)->operand_count);
    return &instruction(index)->operands[place];
}

Test(ptx_grammar, splits_a_mnemonic_into_opcode_modifiers_and_types)
{
    module = parse_body(".reg .pred p; .reg .b64 a; .reg .v2 .f32 v;\n"
                        "@!p ld.global.L2::128B.v2 .f32 v, [a+-8]; cvt.rn.f16.f32 a, v.y;");
    cr_expect_str_eq(instruction(0)->spelling, "ld.global.L2::128B.v2.f32");
    cr_expect_str_eq(instruction(0)->opcode, "ld");
    cr_expect_eq(instruction(0)->modifier_count, 3);
    cr_expect(ptx_has(instruction(0), "L2::128B") && !ptx_has(instruction(0), "f32"));
    cr_expect(instruction(0)->guard->negated);
    cr_expect_eq(operand(0, 1)->value, -8);
    cr_assert_eq(operand(0, 0)->item_count, 2);
    cr_expect_eq(operand(1, 1)->index, operand(0, 0)->items[1].index);
    cr_expect(instruction(1)->types[0] == PTX_F16 && instruction(1)->types[1] == PTX_F32);
}

Test(ptx_grammar, reads_every_kind_of_operand)
{
    module =
        parse_or_fail(PTX_HEADER ".global .u32 g[4]; .extern .func f(.param .b32 x);\n"
                                 ".entry k() { .reg .b32 %r<2>; .param .b32 arg;\n"
                                 "x %r0.b1, %tid.x, g+4, %r0|_, 0f3F800000, -1.5e1, {%r1, 2};\n"
                                 "ld.u32 %r0, g[3]; tex.2d %r0, [g, {%r0, %r1}];\n"
                                 "p: .callprototype _ (.param .b32 _); call f, (arg), p; }");
    cr_expect_str_eq(operand(0, 0)->name, "b1");
    cr_expect(operand(0, 1)->kind == PTX_SPECIAL && !strcmp(operand(0, 1)->name, "%tid.x"));
    cr_expect(operand(0, 2)->kind == PTX_SYMBOL && operand(0, 2)->value == 4);
    cr_expect(operand(0, 3)->kind == PTX_PAIR && operand(0, 3)->items[1].kind == PTX_SINK);
    cr_expect(operand(0, 4)->kind == PTX_FLOAT32 && operand(0, 4)->value == 0x3F800000);
    cr_expect_eq((uint64_t)operand(0, 5)->value, 0xC02E000000000000);
    cr_expect(operand(0, 6)->kind == PTX_VECTOR && operand(0, 6)->items[1].value == 2);
    cr_expect(operand(1, 1)->kind == PTX_ADDRESS && operand(1, 1)->value == 12);
    cr_expect_eq(operand(2, 1)->items[1].kind, PTX_VECTOR);
    cr_expect(operand(3, 1)->kind == PTX_LIST && operand(3, 1)->items[0].kind == PTX_VARIABLE);
    cr_expect_eq(operand(3, 2)->kind, PTX_SINK);
    cr_expect_eq(module->function_count, 1, "a declaration is no function");
}

Test(ptx_grammar, folds_constant_expressions)
{
    module = parse_body("x 1+2*3, (1+2)*3, WARP_SZ-1, 010|0b11, -8>>1, (.u64)-8>>62, -1<0, -1<0U,"
                        "1>2 ? 5 : 6, 7 % 4, -7/2, ~0, !3 || 0, 1.5<2.0, 0xE+1, 8-2-1;");
    static const int64_t expected[] = {7, 9, 31, 11, -4, 3, 1, 0, 6, 3, -3, -1, 0, 1, 15, 5};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        cr_expect_eq(operand(0, i)->value, expected[i], "operand %zu", i);
}

Test(ptx_grammar, inner_blocks_shadow_registers_and_variables)
{
    module = parse_body(".reg .b32 %r<1000000>; .param .b32 arg; x %r7, %r1, arg;\n"
                        "{ .reg .b64 %r<2>; .param .b64 arg; x %r7, %r1, arg; }\n"
                        "{ .reg .f32 %r1; x %r1; } x %r7, %r1, arg;");
    const ptx_function *kernel = &module->functions[0];
    cr_expect_eq(kernel->register_count, 4, "only the registers that are used exist");
    cr_expect_eq(operand(1, 0)->index, operand(0, 0)->index, "%%r<2> does not cover %%r7");
    cr_expect_eq(kernel->registers[operand(1, 1)->index].type, PTX_B64);
    cr_expect_eq(kernel->registers[operand(2, 0)->index].type, PTX_F32);
    cr_expect_eq(kernel->variables[operand(1, 2)->index].size, 8);
    for (size_t i = 0; i < 3; i++)
        cr_expect_eq(operand(3, i)->index, operand(0, i)->index);
}

Test(ptx_grammar, a_label_belongs_to_the_innermost_block_that_has_it)
{
    module = parse_body("again: bra done; { bra again; again: bra done; } bra again;\n"
                        "table: .branchtargets done, L<2>; L0: brx.idx 0, table; L1: ret; done:");
    static const uint32_t targets[] = {6, 2, 6, 0};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        cr_expect_eq(operand(i, 0)->index, targets[i], "branch %zu", i);
    const ptx_operand *table = operand(4, 1);
    cr_assert(table->kind == PTX_LIST && table->item_count == 3);
    cr_expect(table->items[0].index == 6 && table->items[1].index == 4 &&
              table->items[2].index == 5);
}

Test(ptx_grammar, lays_out_initialisers)
{
    module =
        parse_or_fail(PTX_HEADER ".extern .global .u16 rows[][3];\n"
                                 ".visible .global .u16 rows[][3] = {{1}, {-1, 0x203}};\n"
                                 ".const .f32 one = 1; .global .u64 to[2] = {0, generic(one)+4};\n"
                                 ".global .attribute(.managed) .u8 odd[2] = {7, 0xFF00(rows)};");
    cr_assert_eq(module->variable_count, 4);
    const ptx_variable *all = module->variables;
    cr_expect(all[0].size == 12 && all[0].is_visible && !all[0].is_extern);
    cr_expect_arr_eq(all[0].initial, "\1\0\0\0\0\0\xFF\xFF\3\2", 10);
    cr_expect_arr_eq(all[1].initial, "\0\0\x80\x3F", 4);
    const ptx_relocation *whole = all[2].relocations;
    cr_expect(whole->offset == 8 && whole->addend == 4 && whole->generic && whole->byte == -1);
    cr_expect_str_eq(whole->symbol, "one");
    cr_expect(all[3].is_managed && all[3].relocations->offset == 1 &&
              all[3].relocations->byte == 1);
}

Test(ptx_grammar, reads_signatures_directives_and_aliases)
{
    module = parse_or_fail(PTX_HEADER ".visible .entry k(.param .u64 .ptr .global .align 1 p,\n"
                                      ".param .align 16 .b8 s[32]) .maxntid 32, 4 .minnctapersm 2\n"
                                      ".reqntid 8 .pragma \"nounroll\"; .explicitcluster {}\n"
                                      ".func (.param .b32 r) f() .noreturn { trap; }\n"
                                      ".func (.param .b32 r) g(); .alias g, f;");
    const ptx_function *kernel = &module->functions[0];
    cr_expect(module->target == 80 && kernel->is_kernel && kernel->uses_clusters);
    cr_expect(kernel->variables[0].alignment == 8 && kernel->variables[1].alignment == 16);
    cr_expect_eq(kernel->max_threads, 128);
    cr_expect_arr_eq(kernel->required_threads, ((uint32_t[]){8, 1, 1}), 3 * sizeof(uint32_t));
    cr_assert_eq(module->function_count, 3);
    cr_expect_str_eq(module->functions[2].name, "g");
    cr_expect(module->functions[2].result_count == 1 &&
              module->functions[2].instruction_count == 1);
}

Test(ptx_grammar, positions_get_their_files_and_skip_line_zero)
{
    module = parse_or_fail(PTX_HEADER ".entry k() { .loc 1 5 2\n"
                                      ".loc 2 9 1, function_name $s+3, inlined_at 1 5 2\n"
                                      ".loc 2 0 0\n ret; }\n"
                                      ".file 1 \"a \\\"\\303\\251\\\\.cu\", 1, 2 .file 2 \"b.h\"");
    ptx_position at = instruction(0)->position;
    cr_expect(at.line == 9 && !strcmp(at.file, "b.h"));
    cr_expect_str_eq(at.inlined_at->file, "a \"\u00E9\\.cu");
    cr_expect(at.inlined_at->line == 5 && !at.inlined_at->inlined_at);
}

static void expect_refusal(const char *after_header, const char *expected)
{
    char *text = text_format(PTX_HEADER "%s", after_header);
    char *error = NULL;
    cr_assert_null(ptx_parse(text, strlen(text), NULL, &error), "%s", after_header);
    cr_expect_not_null(strstr(error, expected), "`%s` is not in: %s", expected, error);
    free(error);
    free(text);
}

Test(ptx_grammar, refuses_by_name_and_quotes_the_line)
{
    expect_refusal(".entry k() {\n\tbra nowhere;\n}",
                   "PTX line 5: `nowhere` is not declared\n   bra nowhere;\n       ^");
    expect_refusal(".func f(.reg .b32 x) {}", "parameter declared with `.reg` is not supported");
    expect_refusal(".tex .u32 t;", "`.tex` is not supported");
    expect_refusal(".entry k() { { inner: ret; } bra inner; }", "`inner` is not declared");
    expect_refusal(".entry k() { .reg .b32 a, a; }", "`a` is declared twice");
    expect_refusal(".entry k() { x 1/0; }", "`/` has no value");
    expect_refusal(".entry k() { ret;", "expected `}`");
    expect_refusal(".global .b8 a[1] = {1, 2};", "more values than elements");
    expect_refusal(".global .b8 a[1<<40][1<<40];", "too large");
    expect_refusal(".global .b8 a[2][1<<40] = {{1}, {1}};", "256 MB");
}

Test(ptx_grammar, refuses_nesting_that_would_exhaust_the_stack)
{
    enum { DEPTH = 100000 };
    static const char *const openings[][2] = {{"", "{"}, {"x ", "{"}, {"x ", "("}, {"x ", "-"}};
    char *repeated = allocate(DEPTH + 1, 1);
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        memset(repeated, *openings[i][1], DEPTH);
        char *text = text_format(".entry k() { %s%s", openings[i][0], repeated);
        expect_refusal(text, "nesting deeper");
        free(text);
    }
    free(repeated);
}
