/* Checks the simulator's instructions against the record of a real GPU's answers. */
#include "hardware/answers.h"
#include "hardware/simulate.h"
#include "sim/alu/form.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdlib.h>

static column sources[ROLE_COUNT];
static column results[ROLE_COUNT];

static uint64_t next_recorded(FILE *record)
{
    char word[20];
    cr_assert_eq(fscanf(record, "%19s", word), 1, "the record is shorter than forms.txt");
    return strtoull(word, NULL, 16);
}

static void expect_close_values(const form *subject, FILE *record)
{
    for (size_t i = 0; i < RECORDED_VALUES; i++) {
        uint64_t expected = next_recorded(record);
        if (!answers_are_close(subject->results[0], subject->allowed, expected, results[0][i]))
            cr_expect_fail("`%s` of %" PRIx64 " gives %" PRIx64 ", but the GPU gave %" PRIx64,
                           subject->text, sources[0][i], results[0][i], expected);
    }
}

static void expect_agreement(void)
{
    form_list forms = forms_read();
    FILE *record = fopen("tests/hardware/answers.txt", "r");
    char card[200];
    cr_assert(forms.count > 0 && record && fgets(card, sizeof card, record));

    for (size_t i = 0; i < forms.count; i++) {
        const form *subject = &forms.items[i];
        make_operands(subject->sources, sources);
        if (!form_simulate(subject, sources, results))
            cr_assert_fail("`%s` is refused", subject->text);
        if (subject->is_approximate)
            expect_close_values(subject, record);
        else if (answers_hash(subject, results) != next_recorded(record))
            cr_expect_fail("`%s` differs from the record of the %s", subject->text, card);
    }
    cr_expect_eq(fscanf(record, "%1s", card), EOF, "the record is longer than forms.txt");
    fclose(record);
    forms_free(&forms);
}

Test(instructions, agree_with_the_gpu_on_the_avx2_path)
{
    unsetenv("PITFALLS_PORTABLE");
    if (!lanes_have_avx2())
        cr_skip_test("this processor has no AVX2");
    expect_agreement();
}

Test(instructions, agree_with_the_gpu_on_the_portable_path)
{
    setenv("PITFALLS_PORTABLE", "1", true);
    cr_assert_not(lanes_have_avx2());
    expect_agreement();
}

static bool uses_row(const ptx_function *function, const alu_form *row)
{
    for (size_t i = 0; i < function->instruction_count; i++) {
        const ptx_instruction *instruction = &function->instructions[i];
        alu_step steps[ALU_MAX_STEPS];
        if (alu_is_spelt(instruction, row->words, row->types) && alu_plan(instruction, steps) &&
            (steps[0].compute == row->function->portable ||
             steps[0].compute == row->function->avx2))
            return true;
    }
    return false;
}

Test(instructions, include_every_row_of_the_simulators_tables)
{
    form_list forms = forms_read();
    ptx_module **modules = allocate(forms.count, sizeof(ptx_module *));
    for (size_t i = 0; i < forms.count; i++)
        modules[i] = form_parse(&forms.items[i]);

    for (const alu_table *const *table = alu_tables; *table; table++) {
        for (const alu_form *row = (*table)->forms; row < (*table)->forms + (*table)->count;
             row++) {
            size_t i = 0;
            while (i < forms.count && !(modules[i] && uses_row(modules[i]->functions, row)))
                i++;
            cr_expect_lt(i, forms.count, "no form tries `%s` on `%s`", row->words, row->types);
        }
    }
    for (size_t i = 0; i < forms.count; i++)
        ptx_module_free(modules[i]);
    free(modules);
    forms_free(&forms);
}
