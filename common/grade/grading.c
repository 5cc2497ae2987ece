#include "grade/grading.h"

#include "grade/ledger.h"
#include "grade/mark.h"
#include "grade/submission.h"
#include "os/parallel.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

static void file_free(void *item)
{
    graded_file *file = item;
    json_decref(file->setback);
    g_free(file->entry);
    g_free(file);
}

/** Gives the entry's name within the ledger, which is ASCII whatever the ledger's own path. */
static const char *notice_entry(grading *self, const chapter *lesson, const char *entry)
{
    const char *name = entry + strlen(self->request.ledger) + 1;
    self->file_count++;
    if (g_hash_table_contains(self->files, name))
        return name;
    graded_file *file = g_new(graded_file, 1);
    *file = (graded_file){lesson, .entry = g_strdup(entry)};
    g_hash_table_insert(self->files, g_strdup(name), file);
    // A mark that is damaged counts as none.
    g_autoptr(json_t) mark = self->request.fresh ? NULL : ledger_mark(entry);
    if (mark_outcome_of(mark) == MARK_NOT_GRADED) {
        file->setback = mark_new(MARK_NOT_GRADED, "grading was stopped before this file was done");
        g_ptr_array_add(self->untested, file);
    }
    return name;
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
    g_autofree char *entry = ledger_enter(folder, file->text->str, file->text->len, why);
    return entry ? json_pack("{s:s, s:o}", "entry", notice_entry(self, lesson, entry), "file",
                             mark_text(file->path))
                 : NULL;
}

static void hide_neighbours(grading *self, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *parent = real ? g_path_get_dirname(real) : NULL;
    if (real)
        sandbox_hide(&self->tester.box, parent);
    if (real && folder_exists(real))
        sandbox_hide(&self->tester.box, real);
}

/** `folders` has each chosen chapter's folder in the ledger. */
static bool gather_submission(grading *self, size_t index, const GPtrArray *folders, failure *why)
{
    const char *path = self->request.paths[index];
    hide_neighbours(self, path);
    g_auto(failure) fault = {0};
    g_autoptr(GArray) files = submission_read(path, self->request.chapters, &fault);
    if (fault.status == STATUS_UNJUDGED)
        return fail(why, fault.status, "%s", fault.message);

    json_t *cells = json_object();
    g_autoptr(json_t) row =
        json_pack("{s:o, s:o, s:i, s:i, s:o*, s:o}", "submission", mark_text(self->names[index]),
                  "path", mark_text(path), "score", 0, "max_score", 0, "problem",
                  files ? NULL : mark_text(fault.message), "chapters", cells);
    for (guint i = 0; i < folders->len && !why->message; i++) {
        const chapter *lesson = &self->request.chapters->chapters[i];
        if (folders->pdata[i])
            json_object_set_new(cells, lesson->id,
                                files ? gather_file(self, lesson,
                                                    &g_array_index(files, submitted_file, i),
                                                    folders->pdata[i], why)
                                      : mark_new(MARK_UNREADABLE, "%s", fault.message));
    }
    if (json_dumpf(row, self->rows, JSON_COMPACT) != 0 || fflush(self->rows) != 0)
        fail(why, STATUS_UNJUDGED, "cannot write a temporary file: %s", strerror(errno));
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
    return (self->rows && fcntl(fileno(self->rows), F_SETFD, FD_CLOEXEC) == 0) ||
           fail(why, STATUS_UNJUDGED, "cannot make a temporary file: %s", strerror(errno));
}

bool grading_gather(grading *self, const grading_request *request, failure *why)
{
    *self = (grading){*request, submission_names(request->paths), .untested = g_ptr_array_new(),
                      .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, file_free)};
    for (char **path = request->paths; *path; path++)
        if (!folder_exists(*path) && !file_exists(*path))
            return fail(why, STATUS_USAGE, "there is no folder or zip named %s", *path);
    if (!examiner_open(&self->tester, request->home, request->rules, why) ||
        !open_ledger(self, why))
        return false;

    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < request->chapters->count; i++)
        g_ptr_array_add(folders, request->chosen[i] ? ledger_folder(request->ledger, request->home,
                                                                    &request->chapters->chapters[i],
                                                                    &request->rules)
                                                    : NULL);
    for (size_t i = 0; request->paths[i]; i++)
        if (process_interrupted() || !gather_submission(self, i, folders, why))
            return false;
    rewind(self->rows);
    return true;
}

static void test_file(void *context, size_t index)
{
    grading *self = context;
    graded_file *file = self->untested->pdata[index];
    g_autoptr(json_t) mark =
        examiner_test(&self->tester, file->chapter, file->entry, &file->peak_bytes);
    g_auto(failure) why = {0};
    // An interrupt reaches the job too, and must not be taken for the file's own failure.
    if (process_interrupted())
        return;
    g_clear_pointer(&file->setback, json_decref);
    if (mark_outcome_of(mark) == MARK_NOT_GRADED)
        file->setback = json_incref(mark);
    else if (!ledger_record(file->entry, mark, &why))
        file->setback = mark_new(MARK_NOT_GRADED, "%s", why.message);
}

static void report_file(void *context, size_t index)
{
    const grading *self = context;
    self->request.on_progress(index + 1, self->untested->len);
}

bool grading_test(grading *self, failure *why)
{
    if (self->untested->len == 0)
        return true;
    graded_file **files = (graded_file **)self->untested->pdata;
    self->request.on_progress(0, self->untested->len);
    g_autoptr(GHashTable) prepared = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < self->untested->len; i++)
        if (g_hash_table_add(prepared, files[i]->chapter->id) &&
            !examiner_prepare(&self->tester, files[i]->chapter, why))
            return false;
    if (!examiner_check_itself(&self->tester, files[0]->chapter, why))
        return false;
    parallel_for(self->untested->len, self->request.jobs, test_file, report_file, self);
    return !process_interrupted();
}

static json_t *mark_of(const graded_file *file)
{
    json_t *mark = file->setback ? json_deep_copy(file->setback) : ledger_mark(file->entry);
    return mark ? mark : mark_new(MARK_NOT_GRADED, "its mark has gone from the ledger");
}

json_t *grading_next_row(grading *self)
{
    json_t *row = json_loadf(self->rows, JSON_DISABLE_EOF_CHECK, NULL);
    if (!row)
        return NULL;
    json_t *cells = json_object_get(row, "chapters"), *cell;
    json_int_t score = 0;
    const char *id;
    json_object_foreach (cells, id, cell) {
        const char *name = json_text(cell, "entry");
        if (name)
            json_object_update_new(cell, mark_of(g_hash_table_lookup(self->files, name)));
        json_object_del(cell, "entry");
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
    g_ptr_array_unref(self->untested);
    g_hash_table_unref(self->files);
    g_clear_pointer(&self->rows, fclose);
    g_strfreev(self->names);
    examiner_close(&self->tester);
}
