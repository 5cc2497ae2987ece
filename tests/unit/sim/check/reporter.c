#include "sim/check/reporter.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char path[] = "/tmp/pitfalls report XXXXXX";
static reporter *findings;
static finding_list read_back;

static void start(void)
{
    close(mkstemp(path));
    findings = reporter_create(path);
}

static void finish(void)
{
    finding_list_clear(&read_back);
    reporter_destroy(findings);
    unlink(path);
}

TestSuite(reporter, .init = start, .fini = finish);

static void say(reporter *to, const char *file, unsigned line)
{
    report_key key = {KIND_RACE, .first = {.file = file, .line = line}};
    if (reporter_repeat(to, key, 1))
        return;
    finding *item = finding_create(KIND_RACE, TOPIC_NONE, "race");
    finding_at(item, file, line, "here");
    reporter_insert(to, key, item);
}

Test(reporter, a_key_is_its_lines_in_either_order_with_their_files)
{
    char same_name[] = "a.cu";
    say(findings, "a.cu", 1);
    say(findings, "b.cu", 1);
    say(findings, same_name, 1);
    cr_assert_eq(reporter_findings(findings)->count, 2);
    cr_expect_eq(reporter_findings(findings)->items[0]->count, 2);
    report_key swapped = {KIND_RACE, .other = {.file = "b.cu", .line = 1}};
    cr_expect_eq(reporter_repeat(findings, swapped, 0), reporter_findings(findings)->items[1]);
    swapped.kernel = same_name;
    cr_expect_null(reporter_repeat(findings, swapped, 0));
}

Test(reporter, processes_that_write_at_once_add_up)
{
    enum { CHILDREN = 4, LINES = 200 };
    say(findings, "inherited.cu", 1);
    say(findings, "repeated.cu", 1);
    cr_assert(reporter_flush(findings));
    for (unsigned child = 0; child < CHILDREN; child++) {
        if (fork() != 0)
            continue;
        reporter_forked(findings);
        say(findings, "repeated.cu", 1);
        for (unsigned line = 1; line <= LINES; line++) {
            say(findings, "own.cu", child * LINES + line);
            reporter_flush(findings);
        }
        _exit(!reporter_finish(findings));
    }
    for (int status = 0; wait(&status) > 0;)
        cr_assert_eq(status, 0);
    say(findings, "repeated.cu", 1);
    cr_assert(reporter_finish(findings));

    finding_list_read(&read_back, path);
    cr_assert_eq(read_back.count, 2 + CHILDREN * LINES);
    cr_expect_eq(read_back.items[0]->count, 1);
    cr_expect_eq(read_back.items[1]->count, 2 + CHILDREN);
    for (size_t i = 0; i < read_back.count; i++)
        cr_assert_eq(read_back.items[i]->id, i + 1);
}

Test(reporter, a_revised_finding_is_written_again)
{
    say(findings, "a.cu", 1);
    reporter_flush(findings);
    finding *item = reporter_findings(findings)->items[0];
    finding_explain(item, "Later.");
    reporter_revise(findings, item);
    reporter_flush(findings);
    finding_list_read(&read_back, path);
    cr_assert_eq(read_back.count, 1);
    cr_expect_str_eq(read_back.items[0]->explanation, "Later.");
    cr_expect_eq(read_back.items[0]->identity, item->identity);
}

Test(reporter, a_full_disk_is_an_error)
{
    reporter *full = reporter_create("/dev/full");
    say(full, "a.cu", 1);
    cr_expect(!reporter_flush(full) && errno == ENOSPC);
    cr_expect_not(reporter_finish(full));
    reporter_destroy(full);
}
