#include "grade/grading.h"

#include "base/text.h"
#include "grade/ledger.h"
#include "grade/mark.h"
#include "grade/submission.h"
#include "os/files.h"
#include "os/parallel.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/** An entry's name within the ledger, which is plain ASCII whatever the ledger's own path. */
static const char *entry_name(const grading *self, const char *entry)
{
    return entry + strlen(self->request.ledger) + 1;
}

static void notice_entry(grading *self, const chapter *lesson, const char *entry)
{
    self->file_count++;
    if (json_object_get(self->seen, entry_name(self, entry)))
        return;
    json_t *mark = self->request.fresh ? NULL : ledger_mark(entry);
    json_object_set_new(self->seen, entry_name(self, entry),
                        mark ? json_null() : json_integer((json_int_t)self->untested_count));
    if (!mark)
        APPEND(self->untested, self->untested_count,
               (graded_file){.chapter = lesson, .entry = g_strdup(entry)});
    json_decref(mark);
}

/** The mark, if it takes no test to tell; else the ledger's entry that will have it. */
static json_t *gather_file(grading *self, const chapter *lesson, const submitted_file *file,
                           const char *folder, failure *why)
{
    if (!file->path)
        return mark_new(MARK_MISSING, "there is no %s/%s", lesson->id, path_name(lesson->source));
    if (file->rival)
        return mark_new(MARK_AMBIGUOUS, "%s and %s differ, and either could be the answer",
                        file->path, file->rival);
    if (file->fault)
        return mark_new(MARK_UNREADABLE, "%s", file->fault);

    char *entry = ledger_enter(folder, file->text->str, file->text->len, why);
    if (!entry)
        return NULL;
    notice_entry(self, lesson, entry);
    json_t *cell =
        json_pack("{s:s, s:o}", "entry", entry_name(self, entry), "file", mark_text(file->path));
    free(entry);
    return cell;
}

static void hide_neighbours(grading *self, const char *path)
{
    char *real = realpath(path, NULL);
    if (real) {
        char *parent = path_folder(real);
        sandbox_hide(&self->tester.box, parent);
        if (folder_exists(real))
            sandbox_hide(&self->tester.box, real);
        free(parent);
    }
    free(real);
}

static bool gather_submission(grading *self, size_t index, const GStrv *folders, failure *why)
{
    const grading_request *request = &self->request;
    const char *path = (*request->paths)[index];
    hide_neighbours(self, path);

    failure fault = {0};
    json_t *cells = json_object();
    json_t *row = json_pack("{s:o, s:o, s:i, s:i}", "submission", mark_text(self->names[index]),
                            "path", mark_text(path), "score", 0, "max_score", 0);
    g_autoptr(GArray) files = submission_read(path, request->chapters, &fault);
    if (fault.status == STATUS_UNJUDGED)
        fail(why, fault.status, "%s", fault.message);
    if (!files)
        json_object_set_new(row, "problem", mark_text(fault.message));
    for (size_t i = 0; i < strings_count(*folders) && !why->message; i++) {
        const chapter *lesson = &request->chapters->chapters[i];
        if (request->chosen[i])
            json_object_set_new(
                cells, lesson->id,
                fault.message ? mark_new(MARK_UNREADABLE, "%s", fault.message)
                              : gather_file(self, lesson, &g_array_index(files, submitted_file, i),
                                            (*folders)[i], why));
    }
    json_object_set_new(row, "chapters", cells);
    if (json_dumpf(row, self->rows, JSON_COMPACT) != 0 || fflush(self->rows) != 0)
        fail(why, STATUS_UNJUDGED, "cannot write a temporary file: %s", strerror(errno));
    json_decref(row);
    failure_clear(&fault);
    return !why->message;
}

static bool open_ledger(grading *self, failure *why)
{
    const char *ledger = self->request.ledger;
    bool is_new = !folder_exists(ledger);
    if (!folder_make(ledger, why))
        return false;
    if (is_new)
        chmod(ledger, 0700); // It holds the whole class's work.
    sandbox_hide(&self->tester.box, ledger);
    self->rows = tmpfile();
    if (!self->rows || fcntl(fileno(self->rows), F_SETFD, FD_CLOEXEC) != 0)
        return fail(why, STATUS_UNJUDGED, "cannot make a temporary file: %s", strerror(errno));
    return true;
}

bool grading_gather(grading *self, const grading_request *request, failure *why)
{
    *self = (grading){.request = *request, .seen = json_object()};
    for (size_t i = 0; i < strings_count(*request->paths); i++)
        if (!folder_exists((*request->paths)[i]) && !file_exists((*request->paths)[i]))
            return fail(why, STATUS_USAGE, "there is no folder or zip named %s",
                        (*request->paths)[i]);
    if (!examiner_open(&self->tester, request->home, request->rules, why) ||
        !open_ledger(self, why))
        return false;

    GStrv folders = NULL;
    for (size_t i = 0; i < request->chapters->count; i++) {
        char *folder = ledger_folder(request->ledger, request->home,
                                     &request->chapters->chapters[i], &request->rules);
        STRINGS_ADD(&folders, folder);
        free(folder);
    }
    self->names = submission_names(*request->paths);
    bool good = true;
    for (size_t i = 0; good && i < strings_count(*request->paths); i++)
        good = !process_interrupted() && gather_submission(self, i, &folders, why);
    strings_clear(&folders);
    rewind(self->rows);
    return good;
}

static bool has_untested(const grading *self, const chapter *lesson)
{
    for (size_t i = 0; i < self->untested_count; i++)
        if (self->untested[i].chapter == lesson)
            return true;
    return false;
}

static void test_file(void *context, size_t index)
{
    grading *self = context;
    graded_file *file = &self->untested[index];
    json_t *mark = examiner_test(&self->tester, file->chapter, file->entry, &file->peak_bytes);
    failure why = {0};
    // An interrupt reaches the job too, and must not be taken for the file's own failure.
    if (!process_interrupted()) {
        json_decref(file->setback);
        if (mark_outcome_of(mark) == MARK_NOT_GRADED)
            file->setback = json_incref(mark);
        else if (ledger_record(file->entry, mark, &why))
            file->setback = NULL;
        else
            file->setback = mark_new(MARK_NOT_GRADED, "%s", why.message);
    }
    failure_clear(&why);
    json_decref(mark);
}

static void report_file(void *context, size_t index)
{
    const grading *self = context;
    self->request.on_progress(index + 1, self->untested_count);
}

bool grading_test(grading *self, failure *why)
{
    if (self->untested_count == 0)
        return true;
    json_t *unreached = mark_new(MARK_NOT_GRADED, "grading was stopped before this file was done");
    for (size_t i = 0; i < self->untested_count; i++)
        self->untested[i].setback = json_incref(unreached);
    json_decref(unreached);

    self->request.on_progress(0, self->untested_count);
    const catalogue *chapters = self->request.chapters;
    for (size_t i = 0; i < chapters->count; i++)
        if (has_untested(self, &chapters->chapters[i]) &&
            !examiner_prepare(&self->tester, &chapters->chapters[i], why))
            return false;
    if (!examiner_check_itself(&self->tester, self->untested[0].chapter, why))
        return false;
    parallel_for(self->untested_count, self->request.jobs, test_file, report_file, self);
    return !process_interrupted();
}

static json_t *mark_of_entry(const grading *self, const char *name)
{
    const json_t *place = json_object_get(self->seen, name);
    if (json_is_integer(place) && self->untested[json_integer_value(place)].setback)
        return json_deep_copy(self->untested[json_integer_value(place)].setback);
    char *entry = path_join(self->request.ledger, name);
    json_t *mark = ledger_mark(entry);
    free(entry);
    return mark ? mark : mark_new(MARK_NOT_GRADED, "its mark has gone from the ledger");
}

json_t *grading_next_row(grading *self)
{
    json_t *row = json_loadf(self->rows, JSON_DISABLE_EOF_CHECK, NULL);
    if (!row)
        return NULL;
    json_t *cells = json_object_get(row, "chapters");
    json_int_t score = 0;
    const char *id;
    json_t *cell;
    json_object_foreach (cells, id, cell) {
        const char *name = json_text(cell, "entry");
        if (name) {
            json_object_update_new(cell, mark_of_entry(self, name));
            json_object_del(cell, "entry");
        }
        if (strings_contain(&self->request.trusted, json_text(row, "submission")))
            mark_trust(cell);
        score += mark_outcome_of(cell) == MARK_PASSED;
    }
    json_object_set_new(row, "score", json_integer(score));
    json_object_set_new(row, "max_score", json_integer((json_int_t)json_object_size(cells)));
    return row;
}

void grading_clear(grading *self)
{
    for (size_t i = 0; i < self->untested_count; i++) {
        free(self->untested[i].entry);
        json_decref(self->untested[i].setback);
    }
    free(self->untested);
    json_decref(self->seen);
    if (self->rows)
        fclose(self->rows);
    strings_clear(&self->names);
    examiner_close(&self->tester);
}
