#include "toolchain/toolchain.h"

#include "base/text.h"
#include "os/files.h"
#include "os/parallel.h"
#include "toolchain/build_errors.h"
#include "toolchain/card.h"
#include "toolchain/linker.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/** The oldest architecture that has every instruction which the simulator knows. */
enum { SIMULATED_CAPABILITY = 80 };

typedef struct build {
    build_plan plan;
    unit *units;
    size_t count;
} build;

static bool choose_arch(build_plan *plan, failure *why)
{
    card gpu = {.capability = SIMULATED_CAPABILITY};
    if (plan->request->target.device == DEVICE_GPU && !card_find(&gpu, why))
        return false;
    const char *arch = plan->request->arch;
    if (!arch || strcmp(arch, "native") == 0) {
        snprintf(plan->arch, sizeof plan->arch, "sm_%d", gpu.capability);
        return true;
    }
    if (fnmatch("?(sm_|compute_)[1-9][0-9]?([0-9])?([af])", arch, FNM_EXTMATCH) != 0)
        return fail(why, STATUS_USAGE, "'%s' is no architecture; they look like sm_86", arch);
    // Always a real one, so that ptxas checks the code.
    snprintf(plan->arch, sizeof plan->arch, "sm_%s", arch + strcspn(arch, "123456789"));
    return true;
}

static bool check_options(build_plan *plan, failure *why)
{
    const build_request *request = plan->request;
    if (request->standard && fnmatch("@(c++|c|gnu)[0-9][0-9]", request->standard, FNM_EXTMATCH))
        return fail(why, STATUS_USAGE, "'%s' is no language standard; they look like c++17",
                    request->standard);
    for (size_t i = 0; i < strings_count(request->defines); i++)
        if (fnmatch("[A-Za-z_]*", request->defines[i], 0) != 0)
            return fail(why, STATUS_USAGE, "-D takes NAME or NAME=VALUE, not '%s'",
                        request->defines[i]);
    for (size_t i = 0; i < strings_count(request->includes); i++) {
        const char *folder = request->includes[i];
        char *absolute = folder_exists(folder) ? realpath(folder, NULL) : NULL;
        if (!absolute)
            return fail(why, STATUS_USAGE, "-I names %s, but there is no such folder", folder);
        STRINGS_ADD(&plan->includes, absolute);
        free(absolute);
    }
    return true;
}

/** Keeps the file's own name even if it is a link, since that gives its language. */
static char *absolute_source(const char *path, failure *why)
{
    char *text = file_read(path, NULL, why);
    char *folder = path_folder(path);
    char *real = text ? realpath(folder, NULL) : NULL;
    char *absolute = real ? path_join(real, path_name(path)) : NULL;
    if (!absolute)
        fail(why, STATUS_USAGE, "cannot read %s: %s", path, strerror(errno));
    free(real);
    free(folder);
    free(text);
    return absolute;
}

static bool add_source(build *self, const char *path, failure *why)
{
    char *source = absolute_source(path, why);
    if (!source)
        return false;
    language kind = language_of(source);
    bool usable = true;
    if (kind == LANGUAGE_UNKNOWN)
        usable = fail(why, STATUS_USAGE, "%s is not a .cu, .c or .cpp file; rename it", path);
    else if (strpbrk(source, "\"\n\\"))
        usable = fail(why, STATUS_USAGE,
                      "nvcc cannot take a path with a double quote, backslash or line break: %s",
                      source);
    else if (kind != LANGUAGE_HEADER)
        APPEND(self->units, self->count, (unit){.source = g_strdup(source)});
    free(source);
    return usable;
}

static bool make_plan(build *self, failure *why)
{
    const build_request *request = self->plan.request;
    bool planned = check_options(&self->plan, why);
    for (size_t i = 0; i < strings_count(request->sources) && planned; i++)
        planned = add_source(self, request->sources[i], why);
    if (planned && request->with_tests) {
        char *tests = path_join(request->chapter->tests_folder, "test.c");
        planned = add_source(self, tests, why);
        free(tests);
    }
    size_t cuda_files = 0;
    for (size_t i = 0; i < self->count; i++)
        cuda_files += language_of(self->units[i].source) == LANGUAGE_CUDA;
    self->plan.relocatable = cuda_files > 1;
    if (planned && self->count == 0)
        return fail(why, STATUS_USAGE, "a header is no program; name a .cu, .c or .cpp file");
    return planned && choose_arch(&self->plan, why);
}

static void compile_one(void *context, size_t index)
{
    build *self = context;
    compile_unit(&self->plan, &self->units[index]);
}

/** False if a compiler could not do its work, which is not the sources' fault. */
static bool compile_all(build *self, failure *why)
{
    parallel_for(self->count, parallel_cores(), compile_one, NULL, self);
    for (size_t i = 0; i < self->count; i++)
        if (self->units[i].why.message)
            return fail(why, self->units[i].why.status, "%s", self->units[i].why.message);
    return !process_interrupted() || fail(why, STATUS_UNJUDGED, "interrupted");
}

static void add_owned(GStrv *list, char *text)
{
    STRINGS_ADD(list, text);
    free(text);
}

static bool link_all(const build *self, build_result *result, failure *why)
{
    GStrv messages = NULL;
    bool complete = true;
    for (size_t i = 0; i < self->count; i++) {
        const unit *each = &self->units[i];
        complete &= each->object != NULL;
        result->compiled += each->compiled;
        add_owned(&messages, each->object ? build_errors_tidy(each->messages)
                                          : build_errors_of_compiler(each->source, each->messages,
                                                                     &result->refusals));
    }
    char *said = NULL;
    failure trouble = {0};
    if (complete)
        result->executable = link_program(&self->plan, self->units, self->count, &said, &trouble);
    if (!result->executable && said)
        add_owned(&messages, build_errors_of_linker(self->plan.request, said, &result->refusals));
    if (self->units[0].object)
        result->first_object = g_strdup(self->units[0].object);
    result->messages = strings_join(&messages, "");
    bool tried = !trouble.message || fail(why, trouble.status, "%s", trouble.message);
    failure_clear(&trouble);
    free(said);
    strings_clear(&messages);
    return tried;
}

static void build_clear(build *self)
{
    for (size_t i = 0; i < self->count; i++) {
        free(self->units[i].source);
        free(self->units[i].object);
        free(self->units[i].messages);
        failure_clear(&self->units[i].why);
    }
    free(self->units);
    strings_clear(&self->plan.includes);
}

bool toolchain_build(const installation *home, const build_request *request, build_result *result,
                     failure *why)
{
    *result = (build_result){0};
    build self = {.plan = {.home = home, .request = request}};
    bool tried = make_plan(&self, why) && compile_all(&self, why) && link_all(&self, result, why);
    if (!tried)
        build_result_clear(result);
    build_clear(&self);
    return tried;
}

bool toolchain_prepare_tests(const installation *home, const chapter *lesson, build_target target,
                             failure *why)
{
    build_request request = {.target = target, .chapter = lesson, .with_tests = true};
    build self = {.plan = {.home = home, .request = &request}};
    bool prepared = make_plan(&self, why) && compile_all(&self, why);
    for (size_t i = 0; prepared && i < self.count; i++)
        if (!self.units[i].object)
            prepared = fail(why, STATUS_USAGE, "the tests of %s do not compile:\n%s", lesson->id,
                            self.units[i].messages);
    build_clear(&self);
    return prepared;
}

void build_request_clear(build_request *request)
{
    strings_clear(&request->sources);
    strings_clear(&request->defines);
    strings_clear(&request->includes);
}

void build_result_clear(build_result *result)
{
    free(result->executable);
    free(result->first_object);
    free(result->messages);
    finding_list_clear(&result->refusals);
    *result = (build_result){0};
}
