#include "cli/command.h"

#include "answer/answer.h"
#include "base/text.h"
#include "course/handout.h"
#include "os/files.h"

#include <stdlib.h>

static void write_remedies(const invocation *call, failure *why)
{
    json_t *remedies = answer_remedies(&call->home, why);
    const char *subject;
    json_t *remedy;
    json_object_foreach (remedies, subject, remedy)
        handout_remove_fix(remedy);
    char *path = path_join(call->operands[0], "common/answer/data/remedies.json");
    if (remedies)
        file_write_json(path, remedies, why);
    free(path);
    json_decref(remedies);
}

static exit_status run(const invocation *call, failure *why)
{
    for (size_t i = 0; i < call->chapters.count && !why->message; i++) {
        const chapter *lesson = &call->chapters.chapters[i];
        char *path = text_format("%s/chapters/%s/chapter.json", call->operands[0], lesson->id);
        json_t *metadata = handout_metadata(lesson);
        file_write_json(path, metadata, why);
        json_decref(metadata);
        free(path);
    }
    write_remedies(call, why);
    return why->status;
}

const command command_handout_metadata = {
    .name = "handout-metadata",
    .operands = "DIR",
    .summary = "write the metadata and remedies, less their fixes, under DIR",
    .description = "This is a step of `make handout`.",
    .min_operands = 1,
    .max_operands = 1,
    .hidden = true,
    .run = run,
};
