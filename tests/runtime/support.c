#include "runtime/support.h"

#include "course/installation.h"
#include "os/files.h"

#include <criterion/criterion.h>
#include <stdlib.h>

outcome run_program(const char *program, const char *argument, const char *variable)
{
    failure why = {0};
    char *folder = folder_make_scratch(P_tmpdir, &why);
    cr_assert(folder, "%s", why.message);
    char *report = path_join(folder, "report");
    char *test_program = realpath("/proc/self/exe", NULL);

    process_request request = {
        .streams = STREAMS_SEPARATE, .max_seconds = 120, .fixed_addresses = true};
    strings_format(&request.arguments, "%s-%s", test_program, program);
    STRINGS_ADD(&request.arguments, argument);
    strings_format(&request.environment, "PITFALLS_REPORT=%s", report);
    installation home;
    cr_assert(installation_find(&home, &why), "%s", why.message);
    strings_format(&request.environment, "PITFALLS_LIBRARY_FOLDERS=%s", home.library_folders);
    installation_clear(&home);
    STRINGS_ADD(&request.environment, variable);
    outcome self = {0};
    cr_assert(process_run(&request, &self.process, &why), "%s", why.message);
    self.status = self.process.code + (self.process.ending == PROCESS_EXITED ? 0 : 128);
    finding_list_read(&self.findings, report);

    process_request_clear(&request);
    folder_remove(folder);
    free(test_program);
    free(report);
    free(folder);
    return self;
}

void outcome_clear(outcome *self)
{
    process_result_clear(&self->process);
    finding_list_clear(&self->findings);
}
