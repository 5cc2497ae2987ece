/** @file
 *  Checks a chapter against docs/writing-a-chapter.md before anything is compiled. */
#include "base/text.h"
#include "judge/device_work.h"
#include "os/files.h"
#include "prove/proof.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const char parts[] = "@(Foundations|Launching|Memory|Synchronising|Numbers and speed)";
static const char subjects[] =
    "@(out-of-bounds?(/@(host|copy|global-before|global-after|global-far|global-wrapped|shared|"
    "dynamic-shared|local|constant|null))|uninitialized?(/@(global-partial|global|shared|local))|"
    "race?(/@(shared-write-write|shared-read-after-write|shared-write-after-read|lost-update|warp|"
    "blocks|global))|host-pointer?(/@(argument|nested))|stream-race?(/@(host|streams))|"
    "api-error?(/@(launch|copy|free|other))|misaligned|use-after-free|barrier-divergence|"
    "warp-mask|device-pointer|assert|hang|leak|unread-write|skipped-barrier|uncoalesced|"
    "bank-conflict|removed-api|unwritten-tail)";

/** What is wrong with one chapter. */
typedef struct audit {
    const prover *prover;
    const chapter *chapter;
    GStrv faults;
} audit;

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

/** `format` and the keys are for json_unpack(), which is only asked to validate. */
static void check_shape(audit *self, const char *what, const json_t *value, const char *format, ...)
{
    json_error_t error;
    va_list keys;
    va_start(keys, format);
    if (json_vunpack_ex((json_t *)value, &error, JSON_VALIDATE_ONLY, format, keys) != 0)
        strings_format(&self->faults, "%s: %s", what, value ? error.text : "missing");
    va_end(keys);
}

static GStrv strings_at(audit *self, const json_t *object, const char *key, size_t least)
{
    const json_t *array = json_object_get(object, key);
    GStrv items = NULL;
    strings_from_json(&items, array);
    if (!json_is_array(array) || strings_count(items) != json_array_size(array) ||
        strings_count(items) < least || strings_contain(&items, ""))
        strings_format(&self->faults, "%s must be a list of at least %zu strings", key, least);
    return items;
}

static void check_list(audit *self, const json_t *object, const char *key, size_t least)
{
    GStrv items = strings_at(self, object, key, least);
    strings_clear(&items);
}

static void check_keys(audit *self)
{
    const json_t *all = self->chapter->metadata;
    check_shape(self, "chapter.json", all,
                "{ss ss ss ss so so so s?o s?o so so so so so so s?o s?s s?s !}", "title", "part",
                "exercise", "summary", "builds_on", "hints", "bug", "wrong", "device_work",
                "teaches", "errors", "symptoms", "keywords", "answer", "reports", "rule", "picture",
                "fixed_picture");
    check_list(self, all, "errors", 0);
    check_list(self, all, "symptoms", 1);
    check_list(self, all, "keywords", 1);
    if (!matches(parts, self->chapter->part))
        strings_format(&self->faults, "there is no part '%s'", self->chapter->part);
    size_t hints = self->prover->is_handout ? 2 : 3;
    if (strings_count(self->chapter->hints) != hints)
        strings_format(&self->faults, "there must be %zu hints", hints);
    check_shape(self, "answer", json_object_get(all, "answer"),
                self->prover->is_handout ? "{ss ss}" : "{ss ss ss ss ss !}", "symptom", "cause",
                "fix", "code", "check");
}

static void check_references(audit *self)
{
    const json_t *reports = json_object_get(self->chapter->metadata, "reports");
    const json_t *rule = json_object_get(self->chapter->metadata, "rule");
    for (size_t i = 0; i == 0 || i < json_array_size(reports); i++)
        check_shape(self, "reports", json_array_get(reports, i), "{ss s?s !}", "title", "url");
    if (rule)
        check_shape(self, "rule", rule, "{ss s?s !}", "title", "url");

    GStrv earlier = strings_at(self, self->chapter->metadata, "builds_on", 0);
    for (size_t i = 0; i < strings_count(earlier); i++) {
        const chapter *other = catalogue_find(&self->prover->chapters, earlier[i], NULL);
        if (!other || other >= self->chapter || strcmp(other->id, earlier[i]) != 0)
            strings_format(&self->faults, "builds_on: %s is no earlier chapter", earlier[i]);
    }
    strings_clear(&earlier);
}

static void check_teaching(audit *self)
{
    GStrv taught = strings_at(self, self->chapter->metadata, "teaches", 0);
    for (size_t i = 0; i < strings_count(taught); i++) {
        const chapter *first = catalogue_teacher_of(&self->prover->chapters, taught[i]);
        if (!matches(subjects, taught[i]))
            strings_format(&self->faults, "teaches: there is no finding %s", taught[i]);
        else if (first != self->chapter)
            strings_format(&self->faults, "teaches: %s has %s already", first->id, taught[i]);
    }
    strings_clear(&taught);
}

static void check_bug(audit *self)
{
    const json_t *bug = json_object_get(self->chapter->metadata, "bug");
    const json_t *expected = json_object_get(bug, "finding");
    check_shape(self, "bug", bug, "{so s?o !}", "tests", "finding");
    check_list(self, bug, "tests", 1);
    if (expected) {
        check_shape(self, "bug.finding", expected, "{ss so !}", "kind", "lines");
        check_list(self, expected, "lines", 1);
    }
    const char *count = NULL;
    json_t *least = NULL;
    json_object_foreach (json_object_get(self->chapter->metadata, "device_work"), count, least)
        if (!device_work_meaning(count) || json_integer_value(least) < 1)
            strings_format(&self->faults, "device_work: %s must be a probe count, from 1", count);
}

static void check_files(audit *self)
{
    const chapter *lesson = self->chapter;
    GStrv paths = NULL;
    STRINGS_ADD(&paths, lesson->source, lesson->header, lesson->main);
    strings_format(&paths, "%s/README.md", lesson->folder);
    strings_format(&paths, "%s/test.c", lesson->tests_folder);
    if (!self->prover->is_handout) {
        const char *data = self->prover->home.data;
        strings_format(&paths, "%s/solutions/%s/%s.cu", data, lesson->id, lesson->exercise);
        strings_format(&paths, "%s/solutions/%s/README.md", data, lesson->id);
    }
    for (size_t i = 0; i < strings_count(paths); i++)
        if (!file_exists(paths[i]))
            strings_format(&self->faults, "%s is missing", paths[i]);
    if (!matches("[0-9][0-9]-+([a-z0-9-])", lesson->id) ||
        (lesson > self->prover->chapters.chapters && lesson[-1].number == lesson->number))
        STRINGS_ADD(&self->faults, "the folder must be called NN-slug, with a number of its own");
    strings_clear(&paths);
}

bool prove_metadata(proof *self)
{
    audit found = {.prover = self->prover, .chapter = self->chapter};
    check_keys(&found);
    check_references(&found);
    check_teaching(&found);
    check_bug(&found);
    check_files(&found);
    char *faults = strings_join(&found.faults, "\n");
    bool sound = proof_check(self, strings_count(found.faults) == 0, "%s", faults);
    free(faults);
    strings_clear(&found.faults);
    return sound;
}
