#include "base/text.h"
#include "unit/sim/ptx/support.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static const ptx_function *kernel_of(const ptx_module *module)
{
    const ptx_function *function = module->functions;
    while (!function->is_kernel)
        function++;
    cr_assert_str_eq(function->source_name, "sample<float, 8>");
    return function;
}

static bool is_called(const ptx_source_name *source, const char *name)
{
    return source->name && strcmp(source->name, name) == 0;
}

static const ptx_variable *find(const ptx_variable *variables, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (is_called(&variables[i].source, name))
            return &variables[i];
    cr_assert_fail("no variable is called `%s`", name);
    return NULL;
}

static void expect_array(const ptx_source_name *source, uint32_t element_size, uint32_t rows,
                         uint32_t columns)
{
    cr_expect_eq(source->element_size, element_size, "%s", source->name);
    cr_expect_arr_eq(source->dimensions, ((uint32_t[]){rows, columns, 0}), 3 * sizeof rows, "%s",
                     source->name);
}

Test(ptx_names, dwarf_describes_variables_parameters_and_registers)
{
    ptx_module *module = parse_or_fail(ptx_debug_sample);
    const ptx_function *kernel = kernel_of(module);
    cr_expect(module->is_debug);
    expect_array(&find(module->variables, module->variable_count, "weights")->source, 4, 2, 3);
    expect_array(&find(module->variables, module->variable_count, "primes")->source, 4, 4, 0);
    expect_array(&find(module->variables, module->variable_count, "second_prime")->source, 0, 0, 0);
    expect_array(&find(kernel->variables, kernel->parameter_count, "points")->source, 12, 0, 0);
    const ptx_variable *tile = find(module->variables, module->variable_count, "tile");
    expect_array(&tile->source, 4, 8, 17);
    cr_expect_eq(tile->source.element_type, PTX_F32);
    cr_expect_eq(tile->source.declared.line, 112);
    cr_expect_not_null(strstr(tile->source.declared.file, "sample.cu"));

    size_t totals = 0;
    size_t inlined = 0;
    for (size_t i = 0; i < kernel->register_count; i++) {
        totals += is_called(&kernel->registers[i].source, "total");
        inlined += is_called(&kernel->registers[i].source, "from");
    }
    cr_expect_gt(totals, 1, "a location list names several registers");
    cr_expect_gt(inlined, 0, "an inlined function's parameter is named");
    ptx_module_free(module);
}

Test(ptx_names, each_local_array_is_one_part_of_the_depot)
{
    static const struct {
        const char *name;
        uint32_t size, element_size, rows, columns;
    } arrays[] = {
        {"rows", 2400, 4, 2, 300},
        {"blocks", 48, 16, 3, 0},
        {"shorts", 258, 2, 129, 0},
        {"letters", 10, 1, 10, 0},
    };
    ptx_module *module = parse_or_fail(ptx_debug_sample);
    const ptx_variable *depot = &kernel_of(module)->variables[3];
    cr_assert_eq(depot->space, PTX_LOCAL);
    cr_assert_eq(depot->part_count, COUNT_OF(arrays));
    uint64_t end = 0;
    for (const ptx_part *part = depot->parts; part < depot->parts + depot->part_count; part++) {
        size_t i = 0;
        while (i < COUNT_OF(arrays) && !is_called(&part->source, arrays[i].name))
            i++;
        cr_assert_lt(i, COUNT_OF(arrays));
        cr_expect_eq(part->size, arrays[i].size);
        expect_array(&part->source, arrays[i].element_size, arrays[i].rows, arrays[i].columns);
        cr_expect_geq(part->offset, end);
        end = part->offset + part->size;
    }
    cr_expect_leq(end, depot->size);
    ptx_module_free(module);
}

Test(ptx_names, inlined_code_leads_out_to_the_kernel_in_both_builds)
{
    const char *samples[] = {ptx_debug_sample, ptx_optimised_sample};
    for (size_t s = 0; s < COUNT_OF(samples); s++) {
        ptx_module *module = parse_or_fail(samples[s]);
        const ptx_function *kernel = kernel_of(module);
        size_t checked = 0;
        for (size_t i = 0; i < kernel->instruction_count; i++) {
            ptx_position at = kernel->instructions[i].position;
            if (at.line != 102 || strcmp(kernel->instructions[i].opcode, "ld") != 0)
                continue;
            cr_assert(at.inlined_at && at.inlined_at->inlined_at);
            cr_expect_eq(at.inlined_at->line, 108);
            cr_expect_eq(at.inlined_at->inlined_at->line, 120);
            cr_expect_null(at.inlined_at->inlined_at->inlined_at);
            checked++;
        }
        cr_expect_geq(checked, 2);
        ptx_module_free(module);
    }
}

Test(ptx_names, without_dwarf_names_are_demangled)
{
    ptx_module *module = parse_or_fail(ptx_optimised_sample);
    const ptx_function *kernel = kernel_of(module);
    cr_expect_eq(find(module->variables, module->variable_count, "primes")->size, 16);
    cr_expect_eq(find(module->variables, module->variable_count, "tile")->space, PTX_SHARED);
    cr_expect_null(kernel->variables[0].source.name);
    ptx_module_free(module);
}

Test(ptx_names, a_function_loses_its_result_parameters_and_invented_scopes)
{
    static const char *const pairs[][2] = {
        {"f", "f"},
        {"_Z6smoothPKfPf", "smooth"},
        {"_ZN2ns6reduceIfLi256EEEvPT_", "ns::reduce<float, 256>"},
        {"_Z5applyPFviE", "apply"},
        {"_ZN12_GLOBAL__N_14hideEv", "hide"},
        {"__nv_static_5__a_cu__Z4hidev", "hide"},
        {"_ZNK1CltERKS_", "C::operator<"},
        {"_Zbroken", "_Zbroken"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        char *name = ptx_demangle(pairs[i][0]);
        cr_expect_str_eq(name, pairs[i][1]);
        free(name);
    }
}
