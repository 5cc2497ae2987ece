#include "toolchain/linker.h"

#include "base/source.h"
#include "base/text.h"
#include "os/files.h"
#include "toolchain/cache.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_runtime(GStrv *command, const build_plan *plan)
{
    const installation *home = plan->home;
    if (plan->request->target.device == DEVICE_SIM) {
        STRINGS_ADD(command, "-fsanitize=address", home->sim_library, "-lbacktrace", "-lzstd");
        return;
    }
    if (plan->request->chapter)
        strings_format(command, "%s/gpu.o", home->lesson_objects);
    STRINGS_ADD(command, "-L", home->cuda_lib, "-lcudart_static");
}

static GStrv link_command(const build_plan *plan, const unit *units, size_t count)
{
    const installation *home = plan->home;
    GStrv command = NULL;
    STRINGS_ADD(&command, home->cxx);
    if (plan->request->with_tests)
        strings_format(&command, "%s/testing.o", home->lesson_objects);
    for (size_t i = 0; i < count; i++)
        STRINGS_ADD(&command, plan->request->with_tests && i == 0 ? "exercise.o" : units[i].object);
    if (plan->relocatable)
        STRINGS_ADD(&command, "device.o");
    add_runtime(&command, plan);
    // The old kind of run path also serves the unpacked libraries' own dependencies.
    STRINGS_ADD(&command, "-Wl,--as-needed,--disable-new-dtags");
    for (size_t i = 0; i < strings_count(home->library_dirs); i++) {
        const char *folder = home->library_dirs[i];
        STRINGS_ADD(&command, "-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder);
    }
    if (plan->request->with_tests)
        STRINGS_ADD(&command, "-lcriterion");
    STRINGS_ADD(&command, "-ljansson", "-lm", "-ldl", "-lrt", "-pthread");
    return command;
}

static digest_text command_key(const GStrv *command, const unit *first)
{
    digest key = {0};
    digest_add_text(&key, first->object);
    for (size_t i = 0; i < strings_count(*command); i++) {
        const char *word = (*command)[i];
        digest_add_text(&key, word);
        // A cached object's name stands for its contents, and its time changes with every use.
        if (word[0] == '/' && file_exists(word) && !cache_is_entry(path_name(word)))
            digest_add_stamp(&key, word);
    }
    return digest_finish(&key);
}

/** Links the device code of several files. nvcc gets plain names, for its shell's sake. */
static bool link_device_code(const build_plan *plan, const unit *units, size_t count,
                             const char *folder, char **said, failure *why)
{
    GStrv command = NULL;
    STRINGS_ADD(&command, plan->home->nvcc, "-ccbin", plan->home->cxx, "-arch", plan->arch,
                "-Wno-deprecated-gpu-targets", "--cudadevrt", "none", "-dlink", "-o", "device.o");
    bool copied = true;
    for (size_t i = 0; i < count && copied; i++) {
        if (language_of(units[i].source) != LANGUAGE_CUDA)
            continue;
        char *copy = text_format("%s/%zu.o", folder, i);
        copied = file_copy(units[i].object, copy, why);
        STRINGS_ADD(&command, path_name(copy));
        free(copy);
    }
    bool linked = copied && run_tool(&command, folder, said, why);
    strings_clear(&command);
    return linked;
}

static void keep_declared_names(GStrv *command, const char *header)
{
    source_file text = source_read(header);
    for (size_t i = 0; i < text.count; i++) {
        const char *line = text.lines[i] + strspn(text.lines[i], " ");
        GStrv words = NULL;
        if (!strchr("/*#", *line))
            strings_split(&words, line, " \t*()[],;");
        for (size_t j = 0; j < strings_count(words) && words[j][0] != '/'; j++)
            strings_format(command, "--keep-global-symbol=%s", words[j]);
        strings_clear(&words);
    }
    source_free(&text);
}

/** Hides all that the exercise defines but its header's names. Its own `fabs` or `memcmp` would
 *  otherwise be the one that the tests judge it with. */
static bool isolate_exercise(const build_plan *plan, const unit *exercise, const char *folder,
                             char **said, failure *why)
{
    GStrv command = NULL;
    STRINGS_ADD(&command, "objcopy");
    keep_declared_names(&command, plan->request->chapter->header);
    STRINGS_ADD(&command, "--redefine-sym=testing_end=testing_end_of_a_test", exercise->object,
                "exercise.o");
    return run_tool(&command, folder, said, why);
}

/** Has the linker write beside `program`, so that the cache never shows half of one. */
static bool link_into(GStrv *command, const char *folder, const char *program, char **said,
                      failure *why)
{
    char *draft = text_format("%s.%d.tmp", program, gettid());
    STRINGS_ADD(command, "-o", draft);
    bool linked = run_tool(command, folder, said, why) &&
                  (rename(draft, program) == 0 ||
                   fail(why, STATUS_UNJUDGED, "cannot write %s: %s", program, strerror(errno)));
    unlink(draft);
    free(draft);
    return linked;
}

char *link_program(const build_plan *plan, const unit *units, size_t count, char **said,
                   failure *why)
{
    GStrv command = link_command(plan, units, count);
    digest_text key = command_key(&command, &units[0]);
    char *program = cache_find(plan->home, key, ".program");
    if (!program) {
        program = cache_reserve(plan->home, key, ".program", why);
        char *folder = program ? folder_make_scratch(plan->home->scratch, why) : NULL;
        if (!folder ||
            (plan->request->with_tests && !isolate_exercise(plan, &units[0], folder, said, why)) ||
            (plan->relocatable && !link_device_code(plan, units, count, folder, said, why)) ||
            !link_into(&command, folder, program, said, why)) {
            free(program);
            program = NULL;
        }
        if (folder)
            folder_remove(folder);
        free(folder);
    }
    strings_clear(&command);
    return program;
}
