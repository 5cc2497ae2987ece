#include "book/figures.h"

#include "base/text.h"
#include "judge/diagnosis.h"
#include "os/files.h"
#include "os/parallel.h"
#include "protocol/picture.h"

#include <stdlib.h>

/** Job 2n draws the exercise of chapter n, and job 2n + 1 its solution. */
typedef struct studio {
    const installation *home;
    const catalogue *chapters;
    const char *folder;
    failure *failures; /**< One for each job. */
} studio;

static const char *wanted_picture(const chapter *lesson, bool fixed)
{
    return json_text(lesson->metadata, fixed ? "fixed_picture" : "picture");
}

char *figure_name(const chapter *lesson, bool fixed)
{
    if (!wanted_picture(lesson, false) || !wanted_picture(lesson, fixed) ||
        (fixed && !lesson->solution))
        return NULL;
    return text_format("%s-%s.svg", lesson->id, fixed ? "fixed" : "buggy");
}

static char *choose(const char *pictures_file, const char *wanted)
{
    picture_list pictures = picture_list_read(pictures_file);
    picture_choice choice;
    const picture *chosen =
        picture_choice_parse(wanted, &choice) ? picture_list_choose(&pictures, choice) : NULL;
    char *svg = chosen ? g_strdup(chosen->svg) : NULL;
    picture_list_clear(&pictures);
    return svg;
}

char *figure_draw(const installation *home, const catalogue *chapters, const chapter *lesson,
                  bool fixed, failure *why)
{
    char *scratch = folder_make_scratch(NULL, why);
    if (!scratch)
        return NULL;
    const char *wanted = wanted_picture(lesson, fixed);
    const char *source = fixed ? lesson->solution : lesson->source;
    char *pictures_file = path_join(scratch, "pictures");
    diagnosis_request request = {.build.chapter = lesson, .capture = true};
    STRINGS_ADD(&request.build.sources, source, lesson->main);
    strings_format(&request.environment, PICTURES_VARIABLE "=%s", pictures_file);
    diagnosis result;
    char *svg =
        diagnose(home, chapters, &request, &result, why) ? choose(pictures_file, wanted) : NULL;
    if (!svg)
        fail(why, STATUS_FAILED, "a run of %s has no picture '%s'", source, wanted ? wanted : "");
    diagnosis_clear(&result);
    diagnosis_request_clear(&request);
    folder_remove(scratch);
    free(pictures_file);
    free(scratch);
    return svg;
}

static void draw_job(void *context, size_t job)
{
    const studio *self = context;
    const chapter *lesson = &self->chapters->chapters[job / 2];
    char *name = figure_name(lesson, job % 2);
    if (!name)
        return;
    char *path = path_join(self->folder, name);
    char *svg = figure_draw(self->home, self->chapters, lesson, job % 2, &self->failures[job]);
    if (svg)
        file_write_text(path, svg, &self->failures[job]);
    free(svg);
    free(path);
    free(name);
}

bool figures_write(const installation *home, const catalogue *chapters, const char *folder,
                   failure *why)
{
    size_t jobs = 2 * chapters->count;
    studio self = {home, chapters, folder, allocate(jobs, sizeof(failure))};
    parallel_for(jobs, parallel_cores(), draw_job, NULL, &self);
    for (size_t i = 0; i < jobs; i++) {
        if (self.failures[i].message)
            fail(why, self.failures[i].status, "%s", self.failures[i].message);
        failure_clear(&self.failures[i]);
    }
    free(self.failures);
    return !why->message;
}
