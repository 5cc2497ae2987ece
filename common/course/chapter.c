#include "course/chapter.h"

#include "base/text.h"
#include "os/files.h"

static citation read_citation(schema from)
{
    citation source = {.title = schema_text(&from, "title", KEY_EXPECTED)};
    source.url = schema_text(&from, "url", KEY_OPTIONAL);
    schema_finish(&from);
    return source;
}

static void read_references(chapter *self, schema *top)
{
    size_t size = json_array_size(schema_value(top, "reports", JSON_ARRAY, KEY_EXPECTED));
    for (size_t i = 0; i < size; i++) {
        citation report = read_citation(schema_item(top, "reports", i));
        if (report.title)
            APPEND(self->reports, self->report_count, report);
    }
    self->rule = read_citation(schema_object(top, "rule", KEY_OPTIONAL));
}

static void read_answer(advice *answer, schema *top)
{
    g_auto(schema) from = schema_object(top, "answer", KEY_EXPECTED);
    answer->symptom = schema_text(&from, "symptom", KEY_EXPECTED);
    answer->cause = schema_text(&from, "cause", KEY_EXPECTED);
    // A handout leaves these out.
    answer->fix = schema_text(&from, "fix", KEY_OPTIONAL);
    answer->code = schema_text(&from, "code", KEY_OPTIONAL);
    answer->check = schema_text(&from, "check", KEY_OPTIONAL);
}

static void read_bug(chapter *self, schema *top)
{
    g_auto(schema) bug = schema_object(top, "bug", KEY_EXPECTED);
    self->bug.tests = schema_texts(&bug, "tests", KEY_EXPECTED);
    g_auto(schema) found = schema_object(&bug, "finding", KEY_OPTIONAL);
    self->bug.finding.kind = schema_text(&found, "kind", KEY_EXPECTED);
    self->bug.finding.lines = schema_texts(&found, "lines", KEY_EXPECTED);
}

static void read_wrong_fixes(chapter *self, schema *top)
{
    g_auto(schema) wrong = schema_object(top, "wrong", KEY_OPTIONAL);
    const char *file;
    json_t *test;
    json_object_foreach (wrong.object, file, test)
        if (schema_text(&wrong, file, KEY_OPTIONAL))
            APPEND(self->wrong, self->wrong_count, (wrong_fix){file, json_string_value(test)});
}

static void read_device_work(chapter *self, schema *top)
{
    g_auto(schema) work = schema_object(top, "device_work", KEY_OPTIONAL);
    const char *name;
    json_t *value;
    json_object_foreach (work.object, name, value) {
        json_int_t least = json_integer_value(value);
        if (schema_value(&work, name, JSON_INTEGER, KEY_OPTIONAL) && least < 1)
            schema_fault(&self->notes, "'device_work.%s' must be at least 1", name);
        APPEND(self->device_work, self->device_work_count,
               (least_count){name, (uint64_t)MAX(least, 0)});
    }
}

static void read_keys(chapter *self)
{
    g_auto(schema) top = schema_open(self->metadata, &self->notes);
    self->title = schema_text(&top, "title", KEY_EXPECTED);
    self->part = schema_text(&top, "part", KEY_EXPECTED);
    self->exercise = schema_text(&top, "exercise", KEY_EXPECTED);
    self->summary = schema_text(&top, "summary", KEY_EXPECTED);
    self->builds_on = schema_texts(&top, "builds_on", KEY_EXPECTED);
    self->hints = schema_texts(&top, "hints", KEY_EXPECTED);
    self->teaches = schema_texts(&top, "teaches", KEY_EXPECTED);
    self->errors = schema_texts(&top, "errors", KEY_EXPECTED);
    self->symptoms = schema_texts(&top, "symptoms", KEY_EXPECTED);
    self->keywords = schema_texts(&top, "keywords", KEY_EXPECTED);
    self->picture = schema_text(&top, "picture", KEY_OPTIONAL);
    self->fixed_picture = schema_text(&top, "fixed_picture", KEY_OPTIONAL);
    read_bug(self, &top);
    read_wrong_fixes(self, &top);
    read_device_work(self, &top);
    read_answer(&self->answer, &top);
    read_references(self, &top);
}

/** The faults follow, since one of them is most likely the same key misspelt. */
static bool refuse(const chapter *self, const char *key, failure *why)
{
    g_autoptr(GString) faults = g_string_new(NULL);
    for (guint i = 0; i < self->notes.faults->len; i++)
        g_string_append_printf(faults, "\n%s", (char *)self->notes.faults->pdata[i]);
    return fail(why, STATUS_USAGE, "%s: a chapter needs the key '%s', with a string%s",
                self->notes.file, key, faults->str);
}

bool chapter_read(chapter *self, const char *data, const char *id, failure *why)
{
    *self = (chapter){.id = g_strdup(id), .number = (unsigned)strtoul(id, NULL, 10)};
    self->folder = g_build_filename(data, "chapters", id, NULL);
    g_autofree char *path = g_build_filename(self->folder, "chapter.json", NULL);
    self->notes = schema_notes_new(path);
    json_error_t error;
    self->metadata = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    if (!self->metadata)
        return fail(why, STATUS_USAGE, "%s:%d: %s", path, error.line, error.text);
    read_keys(self);
    const char *lacking = !self->title      ? "title"
                          : !self->part     ? "part"
                          : !self->exercise ? "exercise"
                          : !self->summary  ? "summary"
                                            : NULL;
    if (lacking)
        return refuse(self, lacking, why);

    self->source = g_strdup_printf("%s/%s.cu", self->folder, self->exercise);
    self->header = g_strdup_printf("%s/%s.h", self->folder, self->exercise);
    self->main = g_build_filename(self->folder, "main.c", NULL);
    self->tests_folder = g_build_filename(data, "tests/chapters", id, NULL);
    self->solution = g_strdup_printf("%s/solutions/%s/%s.cu", data, id, self->exercise);
    if (!file_exists(self->solution))
        g_clear_pointer(&self->solution, g_free);
    return true;
}

void chapter_clear(chapter *self)
{
    void *blocks[] = {self->id,           self->folder,     self->source,  self->header,
                      self->main,         self->solution,   self->reports, self->wrong,
                      self->tests_folder, self->device_work};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        g_free(blocks[i]);
    GStrv lists[] = {self->builds_on, self->hints,    self->teaches,   self->errors,
                     self->symptoms,  self->keywords, self->bug.tests, self->bug.finding.lines};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    schema_notes_clear(&self->notes);
    json_decref(self->metadata);
}
