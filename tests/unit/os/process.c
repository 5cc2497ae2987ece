/** @file
 *  Child processes, jobs on threads, and fingerprints. */
#include "os/process.h"
#include "os/digest.h"
#include "os/parallel.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static process_result run_script(process_request request, const char *script)
{
    STRINGS_ADD(&request.arguments, "sh", "-c", script);
    process_result result;
    cr_assert(process_run(&request, &result, NULL));
    return result;
}

Test(process, keeps_both_outputs_and_the_status)
{
    process_request request = {.streams = STREAMS_SEPARATE, .folder = "/"};
    setenv("GONE", "here", 1);
    STRINGS_ADD(&request.environment, "GONE", "SET=first", "SET=a b");
    process_result result = run_script(request, "echo \"$GONE,$SET,$PWD\"; echo oh >&2; exit 7");
    cr_expect_str_eq(result.output, ",a b,/\n");
    cr_expect_str_eq(result.errors, "oh\n");
    cr_expect(result.ending == PROCESS_EXITED && result.code == 7);
}

Test(process, tells_a_signal_from_an_exit)
{
    process_result result = run_script((process_request){0}, "kill -TERM $$");
    cr_expect(result.ending == PROCESS_SIGNALLED && result.code == SIGTERM);
}

Test(process, cuts_output_at_its_limit_exactly)
{
    process_result result = run_script((process_request){.max_output = 5}, "yes");
    cr_expect_eq(result.ending, PROCESS_OUT_OF_OUTPUT);
    cr_expect_str_eq(result.output, "y\ny\ny");
    cr_expect_eq(run_script((process_request){.max_output = 5}, "echo four").ending,
                 PROCESS_EXITED);
}

Test(process, stops_a_child_that_has_closed_its_outputs)
{
    process_request request = {.max_seconds = 0.1};
    cr_expect_eq(run_script(request, "exec sleep 1000 >&- 2>&-").ending, PROCESS_OUT_OF_TIME);
}

Test(process, a_busy_machine_does_not_shorten_the_time_limit)
{
    cr_expect(process_is_overdue(120, 121, 120), "it has had its processor time");
    cr_expect(process_is_overdue(120, 121, 1), "it only waits");
    cr_expect_not(process_is_overdue(120, 300, 100), "it shares a core with two others");
    cr_expect(process_is_overdue(120, 1001, 100), "it worked, and has long been waiting");
    cr_expect_not(process_is_overdue(120, 119, 0));
    cr_expect_not(process_is_overdue(0, 1000, 1000), "0 is no limit");
}

Test(process, ends_what_a_child_leaves_running)
{
    int ends[2];
    char byte = 0;
    cr_assert_eq(pipe(ends), 0);
    process_result result = run_script((process_request){0}, "sleep 60 & true");
    close(ends[1]);
    cr_expect(process_succeeded(&result));
    alarm(30);
    cr_expect_eq(read(ends[0], &byte, 1), 0, "the pipe closes once its last holder has gone");
}

Test(process, names_a_missing_program)
{
    process_request request = {0};
    STRINGS_ADD(&request.arguments, "no-such-program");
    process_result result;
    failure why = {0};
    cr_assert_not(process_run(&request, &result, &why));
    cr_expect_str_eq(why.message, "cannot start no-such-program: there is no such program");
}

enum { JOBS = 50 };

typedef struct ledger {
    int worked[JOBS];
    size_t in_order;
} ledger;

static void work(void *context, size_t index)
{
    usleep(index % 7 == 0 ? 2000 : 0);
    ((ledger *)context)->worked[index]++;
}

static void report(void *context, size_t index)
{
    ledger *seen = context;
    seen->in_order += index == seen->in_order && seen->worked[index] == 1;
}

Test(process, parallel_jobs_run_once_and_report_in_order)
{
    ledger seen = {0};
    parallel_for(JOBS, 4, work, report, &seen);
    cr_expect_eq(seen.in_order, JOBS);
}

Test(process, a_digest_is_fnv_1a)
{
    cr_expect_str_eq(digest_of("a", 1).hex, "d228cb696f1a8caf78912b704e4a8964");
}
