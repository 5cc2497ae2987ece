/* How instructions are planned. tests/hardware checks what they compute. */
#include "base/text.h"
#include "sim/alu/alu.h"

#include <criterion/criterion.h>
#include <fenv.h>
#include <stdlib.h>
#include <string.h>

static ptx_module *module;
static alu_step steps[ALU_MAX_STEPS];

static void free_module(void)
{
    ptx_module_free(module);
}

TestSuite(alu_plan, .fini = free_module);

static const ptx_instruction *parse(const char *instruction)
{
    char *text = text_format(".version 8.1\n.target sm_90\n.address_size 64\n.entry k() {\n"
                             ".reg .b32 %%r<4>; .reg .b64 %%d<4>; .reg .pred %%p<4>;\n%s;\n}\n",
                             instruction);
    char *error = NULL;
    free_module();
    module = ptx_parse(text, strlen(text), NULL, &error);
    free(text);
    cr_assert(module, "%s", error);
    return &module->functions[0].instructions[0];
}

static unsigned plan(const char *instruction)
{
    return alu_plan(parse(instruction), steps);
}

Test(alu_plan, refuses_what_it_does_not_know_in_full)
{
    const char *const refused[] = {
        "frobnicate.b32 %r0, %r1",
        "add.wobbly.s32 %r0, %r1, %r2",
        "add.sat.u64 %d0, %d1, %d2",
        "add.rn.rz.f32 %r0, %r1, %r2",
        "add.s32.s32 %r0, %r1, %r2",
        "add %r0, %r1, %r2",
        "mul.s32 %r0, %r1, %r2",
        "add.s32 %r0, %r1",
        "add.s32 %r0, %r1, %r2, %r3",
        "add.s32 1, %r1, %r2",
        "add.s32 %r0, _, %r2",
        "add.s32 %r0, [%d0], %r2",
        "add.s32 %r0, %r1.b0, %r2",
        "mov.b64 %d0, {%r0, %r1, %r2}",
        "fma.rn.oob.f16x2 %r0, %r1, %r2, %r3",
        "vadd4.u32.u32.u32 %r0, %r1.b0123, %r2, %r3",
        "vadd.u32.u32.u32.sat %r0, %r1, %r2",
        "ld.global.u32 %r0, [%d0]",
        "ret",
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        cr_expect_eq(plan(refused[i]), 0, "`%s` was accepted", refused[i]);
}

Test(alu_plan, refuses_unknown_atomics)
{
    cr_expect(alu_atomic(parse("atom.acq_rel.gpu.global.add.u32 %r0, [%d0], %r1")));
    cr_expect_not(alu_atomic(parse("atom.global.wobbly.add.u32 %r0, [%d0], %r1")));
    cr_expect_not(alu_atomic(parse("atom.global.min.f32 %r0, [%d0], %r1")));
    cr_expect_not(alu_atomic(parse("atom.global.u32 %r0, [%d0], %r1")));
}

Test(alu_plan, says_how_unset_values_flow)
{
    const struct {
        const char *instruction;
        alu_flow flow;
    } cases[] = {
        {"mov.u32 %r0, %tid.x", ALU_MOVES},       {"mov.b64 {%r0, %r1}, %d0", ALU_MOVES},
        {"cvt.u64.u32 %d0, %r0", ALU_MOVES},      {"cvt.sat.u32.s64 %r0, %d0", ALU_COMPUTES},
        {"shl.b32 %r0, %r1, 2", ALU_MASKS},       {"and.pred %p0, %p1, %p2", ALU_MASKS},
        {"selp.b32 %r0, 1, 0, %p0", ALU_SELECTS}, {"add.s32 %r0, %r1, 1", ALU_COMPUTES},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_gt(plan(cases[i].instruction), 0, "`%s` was refused", cases[i].instruction);
        cr_expect_eq(steps[0].flow, cases[i].flow, "`%s` flows wrongly", cases[i].instruction);
    }
}

Test(alu_plan, gives_the_carry_flag_no_operand)
{
    cr_assert_eq(plan("addc.cc.u64 %d0, %d1, %d2"), 2);
    cr_expect_eq(steps[0].result.type, PTX_U64);
    cr_expect_null(steps[1].result.operand);
    cr_expect_eq(steps[1].source_count, 3);
    cr_expect_null(steps[1].sources[2].operand);
}

Test(alu_plan, leaves_the_rounding_direction_as_it_was)
{
    _Alignas(32) float sums[WARP_SIZE] = {1};
    _Alignas(32) const float addends[WARP_SIZE] = {0x1p-30F};
    cr_assert_eq(plan("add.rp.f32 %r0, %r0, %r1"), 1);

    fesetround(FE_DOWNWARD);
    steps[0].compute(sums, sums, addends, NULL, NULL, steps[0].mode);
    cr_expect_eq(fegetround(), FE_DOWNWARD);
    cr_expect_eq(sums[0], 1 + 0x1p-23F);
}
