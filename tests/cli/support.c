#include "cli/support.h"

#include <stdlib.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 600 };

static char *scratch;

const char *in_repository(const char *path)
{
    char *root = realpath("/proc/self/exe", NULL); // build/tests/cli
    for (int level = 0; level < 3; level++)
        *strrchr(root, '/') = '\0';
    char *joined = path_join(root, path);
    free(root);
    return joined;
}

void enter_scratch(void)
{
    scratch = text_format("%s/%s.%s", in_repository("build/scratch"),
                          criterion_current_test->category, criterion_current_test->name);
    folder_remove(scratch);
    cr_assert(folder_make(scratch, NULL) && chdir(scratch) == 0, "cannot enter %s", scratch);
    unsetenv("NO_COLOR");
    unsetenv("PITFALLS_NO_NEXT");
    unsetenv("PITFALLS_DATA");
}

void enter_scratch_with_fixture(void)
{
    enter_scratch();
    setenv("PITFALLS_DATA", in_repository("tests/fixture"), 1);
}

void enter_workspace(void)
{
    enter_scratch_with_fixture();
    process_result made = PITFALLS("init", ".");
    ASSERT_STATUS(made, 0);
}

void leave_scratch(void)
{
    if (scratch)
        folder_remove(scratch);
}

void copy_fixture(const char *folder)
{
    process_result copied = run_program("cp", WORDS("-R", in_repository("tests/fixture"), folder));
    ASSERT_STATUS(copied, 0);
    setenv("PITFALLS_DATA", path_join(scratch, folder), 1);
}

char *fixture_exercise(void)
{
    return get_file(in_repository("tests/fixture/chapters/" FIXTURE_SOURCE));
}

char *fixture_solution(void)
{
    return get_file(in_repository("tests/fixture/solutions/" FIXTURE_SOURCE));
}

process_result run_program(const char *program, const char *const *arguments)
{
    process_request request = {.streams = STREAMS_SEPARATE, .max_seconds = PATIENCE_SECONDS};
    STRINGS_ADD(&request.arguments, program);
    strings_add_each(&request.arguments, arguments);
    process_result result;
    failure why = {0};
    cr_assert(process_run(&request, &result, &why), "%s", why.message);
    process_request_clear(&request);
    return result;
}

void put_file(const char *path, const char *text)
{
    char *folder = path_folder(path);
    failure why = {0};
    cr_assert(folder_make(folder, &why) && file_write_text(path, text, &why), "%s", why.message);
    free(folder);
}

char *get_file(const char *path)
{
    failure why = {0};
    char *text = file_read(path, NULL, &why);
    cr_assert(text, "%s", why.message);
    return text;
}

json_t *get_json(const char *path)
{
    json_error_t error;
    json_t *value = json_load_file(path, 0, &error);
    cr_assert(value, "%s: %s", path, error.text);
    return value;
}
