/* The executor and the device checkers, on the kernels in scenarios/, with -G and optimised. */
#include "support.h"

#include <stdio.h>

typedef struct scenario {
    char name[64];
    char expected[64];
    json_int_t marked_line;
} scenario;

static bool names_line(const json_t *item, json_int_t line)
{
    size_t index = 0;
    const json_t *location = NULL;
    json_array_foreach (json_object_get(item, "locations"), index, location)
        if (json_integer_value(json_object_get(location, "line")) == line)
            return true;
    return false;
}

static bool is_expected(const scenario *wanted, const json_t *item)
{
    char *subject = text_format("%s/%s", json_text(item, "kind"), json_text(item, "topic"));
    bool matches =
        !strcmp(wanted->expected, json_text(item, "kind")) || !strcmp(wanted->expected, subject);
    free(subject);
    return matches && names_line(item, wanted->marked_line);
}

static void try_scenario(const char *path, const scenario *wanted, bool optimize)
{
    process_result run =
        PITFALLS("diagnose", "--json=report.json", optimize ? "--optimize" : "--device=sim", path,
                 "--", wanted->name);
    bool is_clean = !strcmp(wanted->expected, "none");
    size_t errors = 0;
    size_t matches = 0;
    size_t index = 0;
    const json_t *item = NULL;
    json_t *report = get_json("report.json");
    json_array_foreach (json_object_get(report, "findings"), index, item) {
        errors += !strcmp(json_text(item, "severity"), "error");
        matches += is_expected(wanted, item);
    }
    cr_expect(run.code == !is_clean && errors == !is_clean && matches == errors,
              "%s should get %s, but:\n%s", wanted->name, wanted->expected, run.errors);
    json_decref(report);
    process_result_clear(&run);
}

static void try_file(const char *name, bool optimize)
{
    char *path = path_join(in_repository("tests/cli/scenarios"), name);
    char *text = get_file(path);
    scenario *found = NULL;
    size_t count = 0;
    json_int_t number = 0;
    for (char *rest = text, *line = NULL; (line = strsep(&rest, "\n"));) {
        scenario next = {0};
        number++;
        if (sscanf(line, "SCENARIO(%63[^,], \"%63[^\"]", next.name, next.expected) == 2)
            APPEND(found, count, next);
        if (count && g_str_has_suffix(line, "// <- here"))
            found[count - 1].marked_line = number;
    }
    cr_assert_gt(count, 0);
    for (size_t i = 0; i < count; i++)
        try_scenario(path, &found[i], optimize);
    free(found);
    free(text);
    free(path);
}

TestSuite(scenarios, .init = enter_scratch, .fini = leave_scratch);
TestSuite(optimised_scenarios, .init = enter_scratch, .fini = leave_scratch);

Test(scenarios, of_ordering)
{
    try_file("ordering.cu", false);
}

Test(scenarios, of_values)
{
    try_file("values.cu", false);
}

Test(scenarios, of_libraries)
{
    try_file("libraries.cu", false);
}

Test(optimised_scenarios, of_ordering)
{
    try_file("ordering.cu", true);
}

Test(optimised_scenarios, of_values)
{
    try_file("values.cu", true);
}

Test(optimised_scenarios, of_libraries)
{
    try_file("libraries.cu", true);
}
