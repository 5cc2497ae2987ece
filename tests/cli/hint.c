/** @file
 *  Hints, and the progress file that counts them. */
#include "cli/support.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(hint, .init = enter_workspace, .fini = leave_scratch);

static const char progress_file[] = ".pitfalls/progress.json";

static json_int_t hints_shown(const char *id)
{
    const json_t *entry = json_object_get(json_object_get(get_json(progress_file), "chapters"), id);
    return json_integer_value(json_object_get(entry, "hints"));
}

static pid_t start_hint(const char *chapter)
{
    const char *command = in_repository("build/bin/pitfalls");
    pid_t child = fork();
    if (child == 0) {
        if (freopen("/dev/null", "w", stdout))
            execl(command, command, "hint", chapter, NULL);
        _exit(EXIT_FAILURE);
    }
    cr_assert_gt(child, 0);
    return child;
}

Test(hint, gives_one_level_at_a_time_for_every_form_of_the_name)
{
    const char *forms[] = {"1", "01", "01-squares/"};
    const char *hints[] = {"Look at the guard.", "one less than the count", "Use <."};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        process_result result = PITFALLS("hint", forms[i]);
        ASSERT_STATUS(result, 0);
        for (size_t j = 0; j < COUNT_OF(hints); j++)
            cr_expect_eq(strstr(result.output, hints[j]) != NULL, i == j, "%s", result.output);
        EXPECT_HAS(result.output, i < 2 ? "`pitfalls hint 01`" : "`pitfalls solution 01`");
    }
    process_result again = PITFALLS("hint");
    for (size_t j = 0; j < COUNT_OF(hints); j++)
        EXPECT_HAS(again.output, hints[j]);
}

Test(hint, points_to_no_solution_where_there_is_none)
{
    PITFALLS("hint", "2");
    process_result last = PITFALLS("hint", "2");
    EXPECT_HAS(last.output, "Hint 2 of 2");
    EXPECT_LACKS(last.output, "solution");
}

Test(hint, commands_at_once_lose_nothing)
{
    const char *chapters[] = {"1", "2", "3", "1", "2", "3", "1"};
    for (int round = 0; round < 10; round++) {
        cr_assert_eq(remove(progress_file), 0);
        pid_t children[COUNT_OF(chapters)];
        for (size_t i = 0; i < COUNT_OF(chapters); i++)
            children[i] = start_hint(chapters[i]);
        for (size_t i = 0; i < COUNT_OF(chapters); i++)
            waitpid(children[i], NULL, 0);
        cr_assert(hints_shown("01-squares") == 3 && hints_shown("02-halves") == 2 &&
                      hints_shown("03-thirds") == 2,
                  "%s", get_file(progress_file));
    }
}

Test(hint, a_kill_at_any_moment_loses_nothing)
{
    PITFALLS("hint", "1");
    for (useconds_t delay = 0; delay < 6000; delay += 50) {
        pid_t child = start_hint("2");
        usleep(delay);
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
        cr_assert_eq(hints_shown("01-squares"), 1);
    }
    process_result next = PITFALLS("hint", "1");
    EXPECT_HAS(next.output, "Hint 2 of 3");
}
