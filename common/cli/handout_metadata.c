/** @file
 *  `pitfalls handout-metadata`: what a graded course's students may see. */
#include "answer/answer.h"
#include "cli/subject.h"
#include "os/files.h"

static exit_status run(const invocation *call, failure *why)
{
    subject_warn_of_course(call);
    for (size_t i = 0; i < call->chapters.count && !why->message; i++) {
        const chapter *lesson = &call->chapters.chapters[i];
        g_autofree char *path =
            g_build_filename(call->operands[0], "chapters", lesson->id, "chapter.json", NULL);
        g_autoptr(json_t) metadata = handout_metadata(lesson);
        file_write_json(path, metadata, why);
    }
    g_autoptr(json_t) remedies = answer_remedies(&call->home, why);
    const char *subject;
    json_t *remedy;
    json_object_foreach (remedies, subject, remedy)
        handout_remove_fix(remedy);
    g_autofree char *path =
        g_build_filename(call->operands[0], "common/answer/data/remedies.json", NULL);
    if (remedies)
        file_write_json(path, remedies, why);
    return why->status;
}

const command command_handout_metadata = {
    .name = "handout-metadata",
    .operands = "DIR",
    .summary = "write the metadata and remedies, less their fixes, under DIR",
    .description = "This is a step of `make handout`.",
    .hidden = true,
    .run = run,
};
