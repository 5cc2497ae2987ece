#include "grade/sandbox.h"

#include "base/text.h"
#include "os/files.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>

static const char *const system_paths[] = {
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/nvcc.profile",
};

/** No compiler needs these, and another copy of the workbook may be there. */
static const char *const data_folders[] = {"/usr/share", "/usr/local/share", "/usr/src",
                                           "/usr/local/src"};

static bool lies_in(const char *path, const char *folder)
{
    return g_str_has_prefix(path, folder) && strchr("/", path[strlen(folder)]);
}

static bool lies_in_any(const char *path, const GStrv *folders)
{
    for (size_t i = 0; i < strings_count(*folders); i++)
        if (lies_in(path, (*folders)[i]))
            return true;
    return false;
}

static void bind(GStrv *arguments, const char *path)
{
    STRINGS_ADD(arguments, "--ro-bind-try", path, path);
}

static void show(sandbox *self, const char *path)
{
    if (lies_in_any(path, &self->shown))
        return;
    bind(&self->arguments, path);
    STRINGS_ADD(&self->shown, path);
}

/** Shows the prefix that holds `folder`, as /opt/gcc holds /opt/gcc/bin, unless that is too much.
 */
static void show_prefix(sandbox *self, const char *folder)
{
    if (lies_in_any(folder, &self->shown))
        return;
    char *prefix = path_folder(folder);
    const char *home = getenv("HOME");
    bool too_much = !strchr(prefix + 1, '/') || (home && lies_in(home, prefix));
    show(self, too_much ? folder : prefix);
    free(prefix);
}

/** Shows a compiler both where it is named and where that leads. */
static void show_compiler(sandbox *self, const char *program)
{
    char *real = realpath(program, NULL);
    const char *const places[] = {program, real ? real : program};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char *folder = path_folder(places[i]);
        show_prefix(self, folder);
        free(folder);
    }
    free(real);
}

static void begin_with_system(sandbox *self, const char *bwrap)
{
    // As process 1 the command cannot be killed from inside, and its end ends everything.
    STRINGS_ADD(&self->arguments, bwrap, "--unshare-all", "--die-with-parent", "--new-session",
                "--as-pid-1", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev", "--tmpfs",
                "/tmp", "--chdir", "/tmp");
    // Root needs no capability to write the kernel's settings.
    STRINGS_ADD(&self->arguments, "--remount-ro", "/proc");
    for (size_t i = 0; i < COUNT_OF(system_paths); i++)
        show(self, system_paths[i]);
}

bool sandbox_works(const installation *home, failure *why)
{
    if (!home->bwrap || !file_exists(home->bwrap))
        return fail(why, STATUS_UNJUDGED, "bubblewrap is not installed");
    sandbox trial = {0};
    begin_with_system(&trial, home->bwrap);
    STRINGS_ADD(&trial.arguments, "--", "/usr/bin/true");
    process_result result = {0};
    bool works =
        process_run(&(process_request){.arguments = trial.arguments, .max_seconds = 60}, &result,
                    why) &&
        (process_succeeded(&result) || fail(why, STATUS_UNJUDGED, "%s failed: %.*s", home->bwrap,
                                            (int)strcspn(result.output, "\n"), result.output));
    process_result_clear(&result);
    sandbox_clear(&trial);
    return works;
}

void sandbox_begin(sandbox *self, const installation *home)
{
    begin_with_system(self, home->bwrap);
    show_compiler(self, home->nvcc);
    show_compiler(self, home->cc);
    show_compiler(self, home->cxx);
    show_prefix(self, home->cuda_include);
    for (size_t i = 0; i < COUNT_OF(data_folders); i++)
        sandbox_hide(self, data_folders[i]);
    sandbox_hide(self, home->data);
    sandbox_hide(self, home->cache);
    // A course with chapters of its own still has the shipped ones beside the lesson's headers.
    char *shipped = path_join(home->lesson, "../..");
    sandbox_hide(self, shipped);
    free(shipped);
}

void sandbox_hide(sandbox *self, const char *folder)
{
    char *real = realpath(folder, NULL);
    if (real && lies_in_any(real, &self->shown) && !strings_contain(&self->shown, real) &&
        !lies_in_any(real, &self->hidden)) {
        STRINGS_ADD(&self->arguments, "--tmpfs", real);
        STRINGS_ADD(&self->hidden, real);
    }
    free(real);
}

static void bind_workbook(GStrv *command, const installation *home)
{
    // The lesson's objects lie beside config.json and whatever set-up unpacked.
    char *private = path_folder(home->lesson_objects);
    char *headers = path_folder(home->lesson);
    const char *const paths[] = {home->command, private, home->sim_library, headers};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        bind(command, paths[i]);
    free(headers);
    free(private);
}

static void bind_chapter(GStrv *command, const chapter *lesson, const char *metadata)
{
    bind(command, lesson->folder);
    STRINGS_ADD(command, "--ro-bind", metadata);
    strings_format(command, "%s/chapter.json", lesson->folder);

    // The tests, but not the fixes that are kept beside them.
    GStrv names = NULL;
    folder_list(&names, lesson->tests_folder, ".c");
    folder_list(&names, lesson->tests_folder, ".h");
    for (size_t i = 0; i < strings_count(names); i++) {
        char *path = path_join(lesson->tests_folder, names[i]);
        bind(command, path);
        free(path);
    }
    strings_clear(&names);
}

void sandbox_command(const sandbox *self, const installation *home, const chapter *lesson,
                     const char *metadata, const GStrv *inputs, GStrv *command)
{
    strings_extend(command, &self->arguments);
    bind_workbook(command, home);
    bind_chapter(command, lesson, metadata);
    for (size_t i = 0; i < strings_count(*inputs); i++)
        bind(command, (*inputs)[i]);

    // A cover that a later one covers in turn is no longer a mount that can be named.
    for (size_t i = 0; i < strings_count(self->hidden); i++) {
        GStrv later = self->hidden + i + 1;
        if (!lies_in_any(self->hidden[i], &later))
            STRINGS_ADD(command, "--remount-ro", self->hidden[i]);
    }
    STRINGS_ADD(command, "--remount-ro", "/", "--");
}

void sandbox_clear(sandbox *self)
{
    strings_clear(&self->arguments);
    strings_clear(&self->shown);
    strings_clear(&self->hidden);
}
