/** @file
 *  A progress file that is damaged, or cannot be read or saved, costs no work and no verdict. */
#include "cli/support.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

static const char progress_file[] = ".pitfalls/progress.json";

static void leave(void)
{
    run_program("chmod", WORDS("-R", "u+rw", "."));
    leave_scratch();
}

TestSuite(progress, .init = enter_workspace, .fini = leave);

/** Root ignores modes, but the programs that it starts from here on do not. */
static void obey_modes(void)
{
    if (geteuid() == 0)
        cr_assert(prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE) == 0 &&
                  prctl(PR_CAPBSET_DROP, CAP_DAC_READ_SEARCH) == 0);
}

static void make_read_only(void)
{
    obey_modes();
    run_program("chmod", WORDS("-R", "a-w", "."));
}

static void expect_one_warning(process_result result, int status, const char *cause)
{
    ASSERT_STATUS(result, status);
    const char *line = strstr(result.errors, "warning: your progress was not saved: ");
    cr_assert(line && !strstr(line + 1, "warning"), "%s", result.errors);
    EXPECT_HAS(line, cause);
}

Test(progress, a_read_only_workspace_gets_its_verdicts)
{
    make_read_only();
    expect_one_warning(PITFALLS("run", "1"), 1, "Permission denied");
    expect_one_warning(PITFALLS("test", "1"), 1, "Permission denied");

    chmod("01-squares", 0755);
    put_file(FIXTURE_SOURCE, fixture_solution());
    make_read_only();
    expect_one_warning(PITFALLS("run"), 0, "Permission denied");
    process_result passed = PITFALLS("test");
    expect_one_warning(passed, 0, "Permission denied");
    EXPECT_HAS(passed.output, "Chapter 01 is solved.\n");
    expect_one_warning(PITFALLS("hint"), 0, "Permission denied");
    expect_one_warning(PITFALLS("next"), 0, "Permission denied");
    cr_expect_str_empty(PITFALLS("list").errors);

    cr_expect_eq(PITFALLS("reset").code, 2);
    cr_expect_str_eq(get_file(FIXTURE_SOURCE), fixture_solution());
}

Test(progress, each_damaged_file_is_set_aside_and_the_command_goes_on)
{
    const char *contents[] = {
        "{\"version\": 1, \"chap",
        "",
        "[]",
        "{\"version\": \"1\", \"chapters\": {}}",
        "{\"version\": 1, \"chapters\": {\"01-squares\": 7}}",
        "{\"version\": 1, \"chapters\": {\"01-squares\": {\"hints\": \"two\"}}}",
    };
    put_file(FIXTURE_SOURCE, "// mine\n");
    for (size_t i = 0; i < G_N_ELEMENTS(contents); i++) {
        put_file(progress_file, contents[i]);
        process_result result = PITFALLS("hint", "1");
        ASSERT_STATUS(result, 0);
        EXPECT_HAS(result.output, "Hint 1 of 3");
        EXPECT_HAS(result.errors, "is damaged");
        EXPECT_HAS(result.errors, text_format("progress.damaged.%zu.json", i + 1));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(contents); i++)
        cr_expect_str_eq(get_file(text_format(".pitfalls/progress.damaged.%zu.json", i + 1)),
                         contents[i]);
    cr_expect_str_empty(PITFALLS("init", ".").errors);
    cr_expect_str_eq(get_file(FIXTURE_SOURCE), "// mine\n");
}

Test(progress, a_damaged_file_that_cannot_be_moved_is_left_alone)
{
    put_file(progress_file, "{");
    obey_modes();
    chmod(".pitfalls", 0555);
    process_result result = PITFALLS("hint", "1");
    expect_one_warning(result, 0, "Permission denied");
    EXPECT_HAS(result.errors, "is damaged, and is ignored");
    cr_expect_str_eq(get_file(progress_file), "{");
}

Test(progress, a_file_that_cannot_be_read_is_not_replaced)
{
    const char *before = get_file(progress_file);
    obey_modes();
    chmod(progress_file, 0200);
    expect_one_warning(PITFALLS("hint", "1"), 0, "cannot read");
    chmod(progress_file, 0644);
    cr_expect_str_eq(get_file(progress_file), before);
}

Test(progress, a_newer_file_is_refused_and_left_alone)
{
    const char *newer = "{\"version\": 2, \"chapters\": {}}";
    cr_expect_eq(json_integer_value(json_object_get(get_json(progress_file), "version")), 1);
    put_file(progress_file, newer);
    process_result result = PITFALLS("hint", "1");
    ASSERT_STATUS(result, 2);
    EXPECT_HAS(result.errors, "newer pitfalls");
    cr_expect_str_eq(get_file(progress_file), newer);
}

Test(progress, running_out_of_room_loses_nothing)
{
    PITFALLS("hint", "1");
    const char *before = get_file(progress_file);
    put_file(FIXTURE_SOURCE, fixture_solution());
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max}), 0);
    process_result hint = PITFALLS("hint", "1"), reset = PITFALLS("reset", "1");
    setrlimit(RLIMIT_FSIZE, &usual);

    expect_one_warning(hint, 0, "File too large");
    ASSERT_STATUS(reset, 3);
    cr_expect_str_eq(get_file(progress_file), before);
    cr_expect_str_eq(get_file(FIXTURE_SOURCE), fixture_solution());
}

Test(progress, a_byte_order_mark_changes_nothing)
{
    PITFALLS("hint", "1");
    put_file(progress_file, text_format("\xEF\xBB\xBF%s", get_file(progress_file)));
    process_result result = PITFALLS("hint");
    EXPECT_HAS(result.output, "Hint 2 of 3");
    cr_expect_str_empty(result.errors);
}
