#include "grade/examiner.h"

#include "base/text.h"
#include "course/handout.h"
#include "grade/mark.h"
#include "os/files.h"

#include <errno.h>
#include <ftw.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_MARK_BYTES = 1 << 20, GRACE_SECONDS = 30 };

static bool find_user(examiner *self, failure *why)
{
    const struct passwd *account = getpwnam(self->rules.user);
    if (!account)
        return fail(why, STATUS_USAGE, "there is no user named '%s'", self->rules.user);
    if (geteuid() != 0)
        return fail(why, STATUS_USAGE, "only root can run the jobs as another user");
    self->user_id = account->pw_uid;
    self->group_id = account->pw_gid;
    return true;
}

static bool open_sandbox(examiner *self, failure *why)
{
    failure cause = {0};
    bool works = sandbox_works(self->home, &cause);
    if (works)
        sandbox_begin(&self->box, self->home);
    else
        fail(why, STATUS_UNJUDGED,
             "no sandbox can start, so nothing was graded: %s\n"
             "`pitfalls doctor` says how to mend that. --no-sandbox goes on without one, and "
             "lets the students' code do whatever you can.",
             cause.message);
    failure_clear(&cause);
    return works;
}

bool examiner_open(examiner *self, const installation *home, confinement rules, failure *why)
{
    *self = (examiner){.home = home, .rules = rules};
    if ((rules.user && !find_user(self, why)) || (rules.sandboxed && !open_sandbox(self, why)))
        return false;
    self->scratch = folder_make_scratch(NULL, why);
    if (!self->scratch)
        return false;
    if (rules.user)
        chmod(self->scratch, 0711);
    sandbox_hide(&self->box, self->scratch);
    self->prepared = text_format("%s/prepared", self->scratch);
    return folder_make(self->prepared, why);
}

static char *metadata_path(const examiner *self, const chapter *lesson)
{
    return text_format("%s/%s.json", self->scratch, lesson->id);
}

static int open_to_all(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)place;
    chmod(path, kind == FTW_D ? 0755 : 0644);
    return 0;
}

bool examiner_prepare(const examiner *self, const chapter *lesson, failure *why)
{
    // The usual cache may hold compiled solutions, so the jobs get one of their own.
    installation home = *self->home;
    home.cache = self->prepared;
    char *path = metadata_path(self, lesson);
    json_t *metadata = handout_metadata(lesson);
    bool good = file_write_json(path, metadata, why) &&
                toolchain_prepare_tests(&home, lesson, (build_target){DEVICE_SIM, false}, why);
    if (self->rules.user) {
        chmod(path, 0644);
        nftw(self->prepared, open_to_all, 8, FTW_PHYS);
    }
    json_decref(metadata);
    free(path);
    return good;
}

static void add_confinement(const examiner *self, const chapter *lesson, const char *source,
                            GStrv *command)
{
    if (self->rules.user) {
        STRINGS_ADD(command, "setpriv", "--clear-groups", "--no-new-privs");
        strings_format(command, "--reuid=%u", self->user_id);
        strings_format(command, "--regid=%u", self->group_id);
    }
    if (self->rules.sandboxed) {
        char *metadata = metadata_path(self, lesson);
        GStrv inputs = NULL;
        STRINGS_ADD(&inputs, self->prepared, source);
        sandbox_command(&self->box, self->home, lesson, metadata, &inputs, command);
        strings_clear(&inputs);
        free(metadata);
    }
}

/** The instructor's environment may hold secrets, so a job gets only what compilers need. */
static void add_environment(const installation *home, const char *scratch, GStrv *command)
{
    char *compilers = path_folder(home->cxx);
    STRINGS_ADD(command, "/usr/bin/env", "-i");
    strings_format(command, "PATH=%s:/usr/local/bin:/usr/bin:/bin", compilers);
    strings_format(command, "TMPDIR=%s", scratch);
    strings_format(command, "PITFALLS_CACHE=%s/cache", scratch);
    strings_format(command, "PITFALLS_DATA=%s", home->data);
    const char *libraries = getenv("LD_LIBRARY_PATH");
    if (libraries)
        strings_format(command, "LD_LIBRARY_PATH=%s", libraries);
    free(compilers);
}

static json_t *read_mark(const process_result *result, const char *folder, uint64_t *peak_bytes)
{
    // Messages should name the file as its author knows it, without the job's folder.
    char *prefix = text_format("%s/", folder);
    char *text = text_replace(result->output, prefix, "");
    json_t *reply = process_succeeded(result) ? json_loads(text, 0, NULL) : NULL;
    free(text);
    free(prefix);
    json_t *mark = json_incref(json_object_get(reply, "mark"));
    *peak_bytes = (uint64_t)json_integer_value(json_object_get(reply, "peak_bytes"));
    json_decref(reply);
    if (mark)
        return mark;
    if (result->ending == PROCESS_OUT_OF_TIME)
        return mark_new(MARK_STOPPED, "it had not ended after %.0f s", result->seconds);
    return mark_new(MARK_NOT_GRADED, "the job ended without a result (%s %d): %s",
                    result->ending == PROCESS_EXITED ? "status" : "signal", result->code,
                    result->errors);
}

static json_t *run_job(const examiner *self, const chapter *lesson, const char *folder,
                       const char *source, uint64_t *peak_bytes, failure *why)
{
    const job_limits *limits = &self->rules.limits;
    process_request job = {
        .folder = folder,
        .streams = STREAMS_SEPARATE,
        .max_seconds = (double)limits->seconds * WATCHDOG_PATIENCE + GRACE_SECONDS,
        .max_output = MAX_MARK_BYTES,
    };
    add_confinement(self, lesson, source, &job.arguments);
    add_environment(self->home, self->rules.sandboxed ? "/tmp" : folder, &job.arguments);
    STRINGS_ADD(&job.arguments, self->home->command, "grade-one", lesson->id, source,
                self->prepared);
    strings_format(&job.arguments, "--max-seconds=%ju", limits->seconds);
    strings_format(&job.arguments, "--max-memory=%ju", limits->memory);
    strings_format(&job.arguments, "--max-processes=%ju", limits->processes);

    process_result result = {0};
    json_t *mark = process_run(&job, &result, why) ? read_mark(&result, folder, peak_bytes) : NULL;
    process_result_clear(&result);
    process_request_clear(&job);
    return mark;
}

static bool hand_over(const examiner *self, const char *path, failure *why)
{
    return !self->rules.user || chown(path, self->user_id, self->group_id) == 0 ||
           fail(why, STATUS_UNJUDGED, "cannot give %s to %s: %s", path, self->rules.user,
                strerror(errno));
}

json_t *examiner_test(const examiner *self, const chapter *lesson, const char *source,
                      uint64_t *peak_bytes)
{
    failure why = {0};
    json_t *mark = NULL;
    char *folder = folder_make_scratch(self->scratch, &why);
    if (folder) {
        char *copy = path_join(folder, path_name(lesson->source));
        if (file_copy(source, copy, &why) && hand_over(self, copy, &why) &&
            hand_over(self, folder, &why))
            mark = run_job(self, lesson, folder, copy, peak_bytes, &why);
        folder_remove(folder);
        free(copy);
        free(folder);
    }
    if (!mark)
        mark = mark_new(MARK_NOT_GRADED, "%s", why.message);
    failure_clear(&why);
    return mark;
}

bool examiner_check_itself(const examiner *self, const chapter *lesson, failure *why)
{
    // A handout has no solution, but its exercise must at least compile and reach a verdict.
    const char *known = lesson->solution ? lesson->solution : lesson->source;
    uint64_t peak_bytes = 0;
    json_t *mark = examiner_test(self, lesson, known, &peak_bytes);
    bool good = mark_outcome_of(mark) == (lesson->solution ? MARK_PASSED : MARK_FAILED) ||
                fail(why, STATUS_UNJUDGED,
                     "nothing was graded, since the workbook's own %s does not get its known "
                     "result here: %s\nRaise the limits, or run `pitfalls doctor`.",
                     known, mark_reason(mark));
    json_decref(mark);
    return good;
}

void examiner_close(examiner *self)
{
    if (self->scratch)
        folder_remove(self->scratch);
    free(self->scratch);
    free(self->prepared);
    sandbox_clear(&self->box);
}
