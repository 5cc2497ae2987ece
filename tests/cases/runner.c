/** @file
 *  Holds `pitfalls diagnose` to what README.md says of the cases in this folder.
 *  Usage: cases [--name NAME] [FILE.cu...], from the top of the checkout. */
#include "base/source.h"
#include "base/text.h"
#include "course/installation.h"
#include "os/files.h"
#include "os/parallel.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>

static const char cases_folder[] = "tests/cases";
static const char expectation[] = "// expect:";
static const char addition[] = "// also:";
static const char mark[] = "// <- here";

/** One run of one case. */
typedef struct trial {
    char *path;
    bool fixed;
    GStrv faults;
} trial;

typedef struct session {
    installation home;
    char *scratch;
    trial *trials;
    size_t count;
    size_t failed;
} session;

static bool is_marked(const json_t *item, const source_file *text, const char *path)
{
    const json_t *locations = json_object_get(item, "locations");
    for (size_t i = 0; i < json_array_size(locations); i++) {
        const json_t *at = json_array_get(locations, i);
        size_t line = (size_t)json_integer_value(json_object_get(at, "line"));
        if (json_text(at, "file") && strcmp(json_text(at, "file"), path) == 0 && line >= 1 &&
            line <= text->count && strstr(text->lines[line - 1], mark))
            return true;
    }
    return false;
}

/** Checks that each of `kinds` is found at a marked line, and no other error anywhere. Returns
 *  whether there was an error. */
static bool check_findings(trial *self, const json_t *findings, const GStrv *kinds,
                           const source_file *text)
{
    GStrv marked = NULL;
    bool has_errors = false;
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *item = json_array_get(findings, i);
        const char *kind = json_text(item, "kind");
        bool is_error = strcmp(json_text(item, "severity"), "error") == 0;
        has_errors |= is_error;
        if (is_marked(item, text, self->path))
            STRINGS_ADD(&marked, kind);
        if (is_error && !strings_contain(kinds, kind))
            strings_format(&self->faults, "%s was not expected", kind);
    }
    for (char **kind = *kinds; kind && *kind; kind++)
        if (!strings_contain(&marked, *kind))
            strings_format(&self->faults, "no %s at a marked line", *kind);
    g_clear_pointer(&marked, g_strfreev);
    return has_errors;
}

static void check_run(trial *self, const process_result *result, const json_t *report)
{
    source_file text = source_read(self->path);
    GStrv kinds = NULL;
    if (!text.count || !g_str_has_prefix(text.lines[0], expectation))
        strings_format(&self->faults, "its first line must start with %s", expectation);
    else if (!self->fixed && !g_str_has_suffix(text.lines[0], " none"))
        strings_split(&kinds, text.lines[0] + strlen(expectation), " ,");
    if (!self->fixed && text.count > 1 && g_str_has_prefix(text.lines[1], addition))
        strings_split(&kinds, text.lines[1] + strlen(addition), " ,");

    bool has_errors = check_findings(self, json_object_get(report, "findings"), &kinds, &text);
    // A note's bug may make the program fail, or may not.
    bool may_fail = has_errors || strings_count(kinds);
    if (!report || result->code < (int)has_errors || result->code > (int)may_fail)
        strings_format(&self->faults, "the exit status is %d", result->code);
    if (strings_count(kinds) == 0 && strcmp(result->output, "ok\n") != 0 &&
        !g_str_has_suffix(result->output, "\nok\n"))
        STRINGS_ADD(&self->faults, "it does not print ok last");
    if (strings_count(self->faults))
        strings_format(&self->faults, "it printed:\n%s%s", result->output, result->errors);
    g_clear_pointer(&kinds, g_strfreev);
    source_free(&text);
}

static void try_case(void *context, size_t index)
{
    const session *all = context;
    trial *self = &all->trials[index];
    char *json = text_format("%s/%zu.json", all->scratch, index);
    process_request request = {.streams = STREAMS_SEPARATE};
    STRINGS_ADD(&request.arguments, all->home.command, "diagnose", "--json", json, self->path,
                self->fixed ? "-DFIXED" : NULL);
    process_result result;
    failure why = {0};
    if (process_run(&request, &result, &why)) {
        json_t *report = json_load_file(json, 0, NULL);
        check_run(self, &result, report);
        json_decref(report);
    }
    STRINGS_ADD(&self->faults, why.message);
    failure_clear(&why);
    process_result_clear(&result);
    process_request_clear(&request);
    free(json);
}

static void report_case(void *context, size_t index)
{
    session *all = context;
    const trial *self = &all->trials[index];
    all->failed += strings_count(self->faults) > 0;
    for (size_t i = 0; i < strings_count(self->faults); i++)
        printf("%s%s: %s\n", self->path, self->fixed ? " -DFIXED" : "", self->faults[i]);
    fflush(stdout);
}

static void add_case(session *all, char *path)
{
    char *text = file_read(path, NULL, NULL);
    APPEND(all->trials, all->count, (trial){.path = path});
    // Where the macro changes nothing, the first run says all.
    if (!text || strstr(text, "FIXED") || !g_str_has_prefix(text, "// expect: none"))
        APPEND(all->trials, all->count, (trial){.path = path, .fixed = true});
    free(text);
}

int main(int count, char **words)
{
    process_catch_interrupts();
    const char *name = "cases";
    if (count > 2 && strcmp(words[1], "--name") == 0) {
        name = words[2];
        words += 2;
        count -= 2;
    }
    session all = {0};
    failure why = {0};
    all.scratch = installation_find(&all.home, &why) ? folder_make_scratch(NULL, &why) : NULL;
    if (!all.scratch) {
        fprintf(stderr, "cases: %s\n", why.message);
        return (int)why.status;
    }
    GStrv names = NULL;
    folder_list(&names, cases_folder, ".cu");
    for (size_t i = 0; count == 1 && i < strings_count(names); i++)
        add_case(&all, path_join(cases_folder, names[i]));
    for (int i = 1; i < count; i++)
        add_case(&all, words[i]);

    parallel_for(all.count, parallel_cores(), try_case, report_case, &all);
    folder_remove(all.scratch);
    process_honour_interrupt();
    printf("%-32s %s (%zu of %zu)\n", name, all.failed ? "FAILED" : "ok", all.count - all.failed,
           all.count);
    printf("%zu passed, %zu failed, 0 skipped\n", all.count - all.failed, all.failed);
    return all.failed ? STATUS_FAILED : STATUS_OK;
}
