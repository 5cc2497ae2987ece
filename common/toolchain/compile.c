#include "toolchain/compile.h"

#include "base/prose.h"
#include "base/text.h"
#include "os/files.h"
#include "toolchain/cache.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum { TOOL_SECONDS = 300, TOOL_OUTPUT = 4 << 20 };

/** How to compile one unit, in a folder of its own.
 *
 *  nvcc hands its arguments to a shell and splits them at commas, so it is told nothing that a
 *  user wrote. It compiles a stub that includes the source, and the host compiler reads its flags
 *  from a file. */
typedef struct recipe {
    const char *stub_name;
    char *stub;
    char *flags;
    GStrv command;
} recipe;

language language_of(const char *path)
{
    static const struct {
        const char *suffix;
        language language;
    } suffixes[] = {
        {".cu", LANGUAGE_CUDA},    {".c", LANGUAGE_C},        {".cpp", LANGUAGE_CXX},
        {".cc", LANGUAGE_CXX},     {".cxx", LANGUAGE_CXX},    {".h", LANGUAGE_HEADER},
        {".cuh", LANGUAGE_HEADER}, {".hpp", LANGUAGE_HEADER},
    };
    const char *suffix = strrchr(path_name(path), '.');
    for (size_t i = 0; suffix && i < COUNT_OF(suffixes); i++)
        if (strcasecmp(suffix, suffixes[i].suffix) == 0)
            return suffixes[i].language;
    return LANGUAGE_UNKNOWN;
}

static char *make_stub(const build_plan *plan, const char *source)
{
    GStrv lines = NULL;
    if (language_of(source) == LANGUAGE_CUDA)
        strings_format(&lines, "#include \"%s/removed_api.h\"\n", plan->home->lesson);
    if (plan->request
            ->chapter) // Before the source, so that its guard shuts out a workspace's copy.
        strings_format(&lines, "#include \"%s\"\n", plan->request->chapter->header);
    strings_format(&lines, "#include \"%s\"\n", source);
    char *stub = strings_join(&lines, "");
    strings_clear(&lines);
    return stub;
}

static void add_checking_flags(GStrv *flags, build_target target)
{
    if (target.device == DEVICE_GPU) {
        STRINGS_ADD(flags, "-O2");
        return;
    }
    // A fortified memcpy would stop the program before the sanitizer could say why.
    STRINGS_ADD(flags, target.optimize ? "-O2" : "-O0", "-fsanitize=address,bounds",
                "-fsanitize-recover=all", "-fno-omit-frame-pointer", "-U_FORTIFY_SOURCE");
}

static void add_chapter_flags(GStrv *flags, const build_plan *plan, language kind)
{
    STRINGS_ADD(flags, "-I", plan->request->chapter->folder, "-I", plan->home->lesson);
    for (size_t i = 0; i < strings_count(plan->home->include_dirs); i++)
        STRINGS_ADD(flags, "-isystem", plan->home->include_dirs[i]);
    if (kind == LANGUAGE_C)
        STRINGS_ADD(flags, "-std=gnu11", "-Wall", "-Werror=implicit-function-declaration");
    else // Leaves out std::cyl_bessel_j and its kin, which are a quarter of nvcc's time.
        STRINGS_ADD(flags, "-D_GLIBCXX_BITS_SPECFUN_H");
}

/** Joins flags as a compiler's "@file" has them. */
static char *quote_flags(const GStrv *flags)
{
    GStrv lines = NULL;
    for (size_t i = 0; i < strings_count(*flags); i++) {
        char *slashed = text_replace((*flags)[i], "\\", "\\\\");
        char *escaped = text_replace(slashed, "\"", "\\\"");
        strings_format(&lines, "\"%s\"\n", escaped);
        free(escaped);
        free(slashed);
    }
    char *joined = strings_join(&lines, "");
    strings_clear(&lines);
    return joined;
}

static char *make_flags(const build_plan *plan, const char *source)
{
    const build_request *request = plan->request;
    GStrv flags = NULL;
    // Given DWARF 5, some versions of ld blame the stub for an error in the source.
    STRINGS_ADD(&flags, "-g", "-gdwarf-4", "-fdiagnostics-color=never");
    strings_format(&flags, "-fmacro-prefix-map=%.*s=", (int)(path_name(source) - source), source);
    add_checking_flags(&flags, request->target);
    for (size_t i = 0; i < strings_count(request->defines); i++)
        strings_format(&flags, "-D%s", request->defines[i]);
    for (size_t i = 0; i < strings_count(plan->includes); i++)
        STRINGS_ADD(&flags, "-I", plan->includes[i]);
    if (request->chapter)
        add_chapter_flags(&flags, plan, language_of(source));
    char *quoted = quote_flags(&flags);
    strings_clear(&flags);
    return quoted;
}

static void add_nvcc(GStrv *command, const build_plan *plan)
{
    build_target target = plan->request->target;
    STRINGS_ADD(command, plan->home->nvcc, "-ccbin", plan->home->cxx, "-arch", plan->arch,
                "-Wno-deprecated-gpu-targets", "-Xcompiler", "@flags",
                target.device == DEVICE_SIM && !target.optimize ? "-G" : "-lineinfo");
    // It doubles the time to compile, so exercises, which read as C, go without.
    if (!plan->request->chapter)
        STRINGS_ADD(command, "--extended-lambda");
    if (target.device == DEVICE_SIM)
        STRINGS_ADD(command, "-no-compress");
    if (plan->relocatable)
        STRINGS_ADD(command, "-rdc=true");
}

static recipe make_recipe(const build_plan *plan, const char *source)
{
    const installation *home = plan->home;
    language kind = language_of(source);
    recipe how = {.stub = make_stub(plan, source), .flags = make_flags(plan, source)};
    if (kind == LANGUAGE_CUDA) {
        how.stub_name = "unit.cu";
        add_nvcc(&how.command, plan);
    } else {
        how.stub_name = kind == LANGUAGE_C ? "unit.c" : "unit.cpp";
        STRINGS_ADD(&how.command, kind == LANGUAGE_C ? home->cc : home->cxx, "@flags", "-isystem",
                    home->cuda_include);
        strings_format(&how.command, "-isystem%s/cccl", home->cuda_include);
    }
    const char *standard = plan->request->standard;
    if (standard && (strstr(standard, "++") != NULL) == (kind != LANGUAGE_C))
        strings_format(&how.command, "-std=%s", standard);
    STRINGS_ADD(&how.command, "-MD", "-MF", "unit.d", "-c", how.stub_name, "-o", "unit.o");
    return how;
}

static digest_text recipe_key(const build_plan *plan, const recipe *how, const char *source)
{
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                                            "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"};
    digest key = {0};
    digest_add_text(&key, how->stub);
    digest_add_text(&key, how->flags);
    for (size_t i = 0; i < strings_count(how->command); i++)
        digest_add_text(&key, how->command[i]);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        digest_add_text(&key, value ? value : "");
    }
    digest_add_stamp(&key, how->command[0]);
    digest_add_stamp(&key, plan->home->cxx);
    digest_add_file(&key, source);
    return digest_finish(&key);
}

/** An object is named after its recipe and the contents of every file that the compiler read. */
static digest_text object_key(digest_text recipe_digest, const GStrv *inputs)
{
    digest key = {0};
    digest_add_text(&key, recipe_digest.hex);
    for (size_t i = 0; i < strings_count(*inputs); i++)
        digest_add_text(&key, digest_of_file((*inputs)[i]).hex);
    return digest_finish(&key);
}

static bool recall(const installation *home, digest_text key, unit *self)
{
    char *path = cache_find(home, key, ".inputs");
    json_t *record = path ? json_load_file(path, 0, NULL) : NULL;
    const char *messages = json_text(record, "messages");
    if (messages) {
        GStrv inputs = NULL;
        strings_from_json(&inputs, json_object_get(record, "inputs"));
        self->object = cache_find(home, object_key(key, &inputs), ".o");
        self->messages = self->object ? g_strdup(messages) : NULL;
        strings_clear(&inputs);
    }
    json_decref(record);
    free(path);
    return self->object != NULL;
}

/** The absolute paths in a make rule. The others are the stub and the object. */
static GStrv read_inputs(const char *folder)
{
    char *path = path_join(folder, "unit.d");
    char *rule = file_read(path, NULL, NULL);
    char *unspaced = text_replace(rule ? rule : "", "\\ ", "\a");
    GStrv words = NULL;
    GStrv inputs = NULL;
    strings_split(&words, unspaced, " \t\n");
    for (size_t i = 0; i < strings_count(words); i++) {
        char *input = text_replace(words[i], "\a", " ");
        if (input[0] == '/')
            STRINGS_ADD(&inputs, input);
        free(input);
    }
    strings_clear(&words);
    free(unspaced);
    free(rule);
    free(path);
    return inputs;
}

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double file_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return seconds_of(now);
}

/** Whether the files are still what the compiler read. An editor may have saved one since. */
static bool are_settled(const GStrv *inputs, double started)
{
    for (size_t i = 0; i < strings_count(*inputs); i++) {
        struct stat status;
        if (stat((*inputs)[i], &status) != 0 ||
            (seconds_of(status.st_ctim) > started && seconds_of(status.st_ctim) <= file_clock()))
            return false;
    }
    return strings_count(*inputs) > 0;
}

static void write_record(const installation *home, digest_text key, const GStrv *inputs,
                         const char *messages)
{
    json_t *paths = json_array();
    bool complete = true;
    for (size_t i = 0; i < strings_count(*inputs); i++)
        complete &= json_array_append_new(paths, json_string((*inputs)[i])) == 0;
    json_t *record = json_pack("{so ss}", "inputs", paths, "messages", messages);
    char *path = complete && record ? cache_reserve(home, key, ".inputs", NULL) : NULL;
    if (path)
        file_write_json(path, record, NULL);
    free(path);
    json_decref(record);
}

static void remember(const installation *home, digest_text key, const char *folder, double started,
                     unit *self)
{
    char *built = path_join(folder, "unit.o");
    GStrv inputs = read_inputs(folder);
    digest_text name = object_key(key, &inputs);
    bool settled = are_settled(&inputs, started);
    char *object = cache_reserve(home, settled ? name : digest_of_file(built), ".o", &self->why);
    if (object && file_copy(built, object, &self->why)) {
        self->object = g_strdup(object);
        if (settled)
            write_record(home, key, &inputs, self->messages);
    }
    free(object);
    strings_clear(&inputs);
    free(built);
}

bool run_tool(GStrv *command, const char *folder, char **said, failure *why)
{
    process_request tool = {.arguments = *command,
                            .folder = folder,
                            .max_seconds = TOOL_SECONDS,
                            .max_output = TOOL_OUTPUT};
    *command = NULL;
    // We read the messages, so they must be in English.
    STRINGS_ADD(&tool.environment, "LC_ALL=C");
    strings_format(&tool.environment, "TMPDIR=%s", folder);
    process_result result;
    bool ran = process_run(&tool, &result, why);
    bool succeeded = ran && process_succeeded(&result);
    if (ran) {
        free(*said);
        *said = prose_printable(result.output);
        if (result.ending == PROCESS_OUT_OF_TIME)
            fail(why, STATUS_UNJUDGED, "%s had not finished after %d seconds",
                 path_name(tool.arguments[0]), TOOL_SECONDS);
    }
    process_result_clear(&result);
    process_request_clear(&tool);
    return succeeded;
}

static bool write_in(const char *folder, const char *name, const char *text, failure *why)
{
    char *path = path_join(folder, name);
    bool written = file_write_text(path, text, why);
    free(path);
    return written;
}

void compile_unit(const build_plan *plan, unit *self)
{
    double started = file_clock();
    recipe how = make_recipe(plan, self->source);
    digest_text key = recipe_key(plan, &how, self->source);
    self->compiled = !recall(plan->home, key, self);
    char *folder = self->compiled ? folder_make_scratch(plan->home->scratch, &self->why) : NULL;
    if (folder) {
        if (write_in(folder, how.stub_name, how.stub, &self->why) &&
            write_in(folder, "flags", how.flags, &self->why) &&
            run_tool(&how.command, folder, &self->messages, &self->why))
            remember(plan->home, key, folder, started, self);
        folder_remove(folder);
    }
    free(folder);
    free(how.stub);
    free(how.flags);
    strings_clear(&how.command);
}
