#include "cli/subject.h"

#include "os/files.h"
#include "workspace/progress.h"

#include <stdlib.h>
#include <string.h>

const option_spec target_options[] = {
    {"device", 0, "sim|gpu", "the simulator (the default), or this machine's GPU"},
    {"optimize", 0, NULL, "simulate optimised code: faster, but may hide a bug"},
    {0},
};

const option_spec compiler_options[] = {
    {"arch", 0, "ARCH", "compile for this architecture, such as sm_86"},
    {"std", 0, "STD", "the language standard, such as c++20"},
    {"define", 'D', "NAME[=TEXT]", "define a macro"},
    {"include", 'I', "DIR", "look for headers in DIR too"},
    {0},
};

const option_spec limit_options[] = {
    {"max-seconds", 0, "N", "stop after N seconds"},
    {"max-instructions", 0, "N", "stop a launch after N warp instructions, such as 4G"},
    {"max-memory", 0, "BYTES", "allow this much simulated device memory"},
    {"max-host-memory", 0, "BYTES", "allow this much real memory"},
    {"max-output", 0, "BYTES", "stop after this much output"},
    {0},
};

bool subject_target(const invocation *call, build_target *target, failure *why)
{
    const char *device = option_value(call, "device");
    *target = (build_target){.optimize = option_value(call, "optimize") != NULL};
    if (device && strcmp(device, "gpu") == 0)
        target->device = DEVICE_GPU;
    else if (device && strcmp(device, "sim") != 0)
        return fail(why, STATUS_USAGE, "--device takes sim or gpu, not '%s'", device);
    return true;
}

bool subject_limits(const invocation *call, run_limits *limits, failure *why)
{
    return option_number(call, "max-seconds", &limits->seconds, why) &&
           option_number(call, "max-instructions", &limits->instructions, why) &&
           option_number(call, "max-memory", &limits->memory, why) &&
           option_number(call, "max-host-memory", &limits->host_memory, why) &&
           option_number(call, "max-output", &limits->output, why);
}

bool subject_workspace(const invocation *call, workspace *place, failure *why)
{
    if (workspace_find(place, &call->home))
        return true;
    if (!call->home.default_workspace)
        return fail(why, STATUS_USAGE,
                    "you are not in a workspace. Go to yours, or make one: pitfalls init DIR");
    workspace_changes changes;
    if (!workspace_init(place, call->home.default_workspace, &call->home, &call->chapters, &changes,
                        why))
        return false;
    fprintf(stderr, "Made the workspace %s.\n", place->root);
    return true;
}

bool exercise_turn_to(exercise *self, const chapter *lesson, failure *why)
{
    free(self->source);
    self->chapter = lesson;
    self->source = workspace_path(&self->place, lesson, lesson->source);
    progress state;
    bool turned = progress_lock(&state, &self->place, why);
    if (turned) {
        progress_visit(&state, lesson);
        turned = progress_save(&state, why);
    }
    progress_clear(&state);
    return turned;
}

static const chapter *implied_chapter(const invocation *call, const workspace *place, failure *why)
{
    const chapter *lesson = workspace_chapter_here(place, &call->chapters);
    progress state = {0};
    if (!lesson && progress_read(&state, place, why))
        lesson = progress_current(&state, &call->chapters);
    progress_clear(&state);
    return lesson;
}

bool subject_exercise(const invocation *call, exercise *found, failure *why)
{
    *found = (exercise){0};
    const chapter *lesson = NULL;
    if (strings_count(call->operands)) {
        lesson = catalogue_find(&call->chapters, call->operands[0], why);
        if (!lesson)
            return false;
    }
    if (!subject_workspace(call, &found->place, why))
        return false;
    if (!lesson)
        lesson = implied_chapter(call, &found->place, why);
    return lesson && exercise_turn_to(found, lesson, why);
}

bool exercise_is_present(const exercise *self, failure *why)
{
    return file_exists(self->source) ||
           fail(why, STATUS_USAGE, "%s is missing. `pitfalls reset %02u` puts it back.",
                self->source, self->chapter->number);
}

void exercise_clear(exercise *self)
{
    workspace_clear(&self->place);
    free(self->source);
    *self = (exercise){0};
}

bool subject_is_chapter(const invocation *call)
{
    return strings_count(call->operands) == 0 ||
           (strings_count(call->operands) == 1 && !strchr(call->operands[0], '.'));
}

static bool read_options(const invocation *call, diagnosis_request *request, failure *why)
{
    request->build.arch = option_value(call, "arch");
    request->build.standard = option_value(call, "std");
    option_values(call, "define", &request->build.defines);
    option_values(call, "include", &request->build.includes);
    strings_extend(&request->arguments, &call->arguments);
    return subject_target(call, &request->build.target, why) &&
           subject_limits(call, &request->limits, why);
}

bool subject_files(const invocation *call, diagnosis_request *request, failure *why)
{
    strings_extend(&request->build.sources, &call->operands);
    return read_options(call, request, why);
}

static bool choose_students_copy(const invocation *call, build_request *build, failure *why)
{
    exercise work;
    bool chosen = subject_exercise(call, &work, why) && exercise_is_present(&work, why);
    if (chosen) {
        char *own_main = workspace_path(&work.place, work.chapter, work.chapter->main);
        build->chapter = work.chapter;
        STRINGS_ADD(&build->sources, work.source,
                    file_exists(own_main) ? own_main : work.chapter->main);
        free(own_main);
    }
    exercise_clear(&work);
    return chosen;
}

bool subject_chapter(const invocation *call, diagnosis_request *request, bool *in_workspace,
                     failure *why)
{
    if (!read_options(call, request, why))
        return false;
    workspace place;
    *in_workspace = workspace_find(&place, &call->home) || strings_count(call->operands) == 0;
    workspace_clear(&place);
    if (*in_workspace)
        return choose_students_copy(call, &request->build, why);
    const chapter *lesson = catalogue_find(&call->chapters, call->operands[0], why);
    if (lesson)
        STRINGS_ADD(&request->build.sources, lesson->source, lesson->main);
    request->build.chapter = lesson;
    return lesson != NULL;
}
