/** @file
 *  `pitfalls reset`: starts a chapter again, and keeps what the student had. */
#include "cli/subject.h"
#include "cli/terminal.h"
#include "os/files.h"

#include <stdlib.h>

static void print_reset(const exercise *work, const char *backup)
{
    char *source = path_for_display(work->source);
    printf("%s is as it was shipped.\n", source);
    free(source);
    if (backup) {
        char *shown = path_for_display(backup);
        printf("A backup of your version is in %s\n", shown);
        free(shown);
    }
    terminal_next(stdout, "see the bug with `pitfalls run %02u`.", work->chapter->number);
}

static exit_status run_reset(const invocation *call, failure *why)
{
    exercise work;
    char *backup = NULL;
    if (subject_exercise(call, &work, why) &&
        workspace_reset(&work.place, work.chapter, &backup, why))
        print_reset(&work, backup);
    free(backup);
    exercise_clear(&work);
    return STATUS_OK;
}

const command command_reset = {
    .name = "reset",
    .operands = "[CHAPTER]",
    .summary = "start a chapter again, keeping a backup",
    .description = "Puts the exercise back as it was shipped, and starts its hints again. Your "
                   "version is kept under " WORKSPACE_STATE "/backups in the workspace, and no "
                   "backup is ever overwritten.",
    .max_operands = 1,
    .run = run_reset,
};
