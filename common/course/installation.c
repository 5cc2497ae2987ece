#include "course/installation.h"

#include "base/text.h"
#include "os/files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CONFIG_VERSION = 1 };

/** A recorded path, made absolute. It need not exist yet, as work/ does not at first. */
static char *resolve(const char *prefix, const char *recorded)
{
    if (!recorded)
        return NULL;
    // A tool may be a link whose name matters, as ccache's are.
    if (recorded[0] == '/')
        return g_strdup(recorded);
    char *joined = path_join(prefix, recorded);
    char *real = realpath(joined, NULL);
    if (!real)
        return joined;
    free(joined);
    return real;
}

static void resolve_each(GStrv *paths, const char *prefix, const json_t *recorded)
{
    for (size_t i = 0; i < json_array_size(recorded); i++) {
        char *path = resolve(prefix, json_string_value(json_array_get(recorded, i)));
        STRINGS_ADD(paths, path);
        free(path);
    }
}

/** The path in an environment variable, made absolute; NULL if it is unset or empty. */
static char *path_from_environment(const char *name)
{
    const char *value = getenv(name);
    char *here = getcwd(NULL, 0);
    char *path = value && *value ? resolve(here ? here : "/", value) : NULL;
    free(here);
    return path;
}

static char *choose_cache(const char *prefix, bool in_checkout)
{
    char *chosen = path_from_environment("PITFALLS_CACHE");
    if (chosen)
        return chosen;
    if (in_checkout && access(prefix, W_OK) == 0)
        return path_join(prefix, "cache");
    const char *caches = getenv("XDG_CACHE_HOME");
    if (caches && caches[0] == '/')
        return path_join(caches, "pitfalls");
    const char *home = getenv("HOME");
    return path_join(home && home[0] == '/' ? home : prefix, ".cache/pitfalls");
}

static bool read_config(installation *self, const char *prefix, const json_t *config)
{
    const struct {
        const char *key;
        char **path;
    } required[] = {
        {"data", &self->data},
        {"lesson_objects", &self->lesson_objects},
        {"sim_library", &self->sim_library},
        {"nvcc", &self->nvcc},
        {"cuda_include", &self->cuda_include},
        {"cuda_lib", &self->cuda_lib},
        {"cc", &self->cc},
        {"cxx", &self->cxx},
    };
    for (size_t i = 0; i < COUNT_OF(required); i++) {
        *required[i].path = resolve(prefix, json_text(config, required[i].key));
        if (!*required[i].path)
            return false;
    }
    if (json_integer_value(json_object_get(config, "version")) != CONFIG_VERSION ||
        !json_text(config, "release") || !json_text(config, "cuda_version"))
        return false;

    self->version = g_strdup(json_text(config, "release"));
    self->cuda_version = g_strdup(json_text(config, "cuda_version"));
    self->docs = path_join(self->data, "docs");
    self->lesson = path_join(self->data, "common/lesson");
    self->tables = path_join(self->data, "common/answer/data");
    self->guides = path_join(self->data, "common/workspace/data");
    self->bwrap = resolve(prefix, json_text(config, "bwrap"));
    self->default_workspace = resolve(prefix, json_text(config, "workspace"));
    self->cache = choose_cache(prefix, self->default_workspace != NULL);
    resolve_each(&self->include_dirs, prefix, json_object_get(config, "include_dirs"));
    resolve_each(&self->library_dirs, prefix, json_object_get(config, "library_dirs"));

    GStrv libraries = NULL;
    resolve_each(&libraries, prefix, json_object_get(config, "system_includes"));
    STRINGS_ADD(&libraries, self->cuda_include);
    strings_format(&libraries, "%s/removed_api.h", self->lesson);
    self->library_folders = strings_join(&libraries, "\n");
    strings_clear(&libraries);
    return true;
}

/** A course may bring chapters of its own, to which the checkout's work/ does not belong. */
static void use_other_chapters(installation *self)
{
    char *data = path_from_environment("PITFALLS_DATA");
    if (!data)
        return;
    free(self->data);
    self->data = data;
    free(self->default_workspace);
    self->default_workspace = NULL;
}

bool installation_find(installation *self, failure *why)
{
    *self = (installation){0};
    char *executable = realpath("/proc/self/exe", NULL);
    if (!executable)
        return fail(why, STATUS_UNJUDGED, "cannot find my own files, as /proc is not mounted");
    char *folder = path_folder(executable);
    char *prefix = path_folder(folder);
    char *path = path_join(prefix, "lib/pitfalls/config.json");
    self->command = path_join(prefix, "bin/pitfalls");

    json_t *config = json_load_file(path, 0, NULL);
    bool found = read_config(self, prefix, config);
    if (found)
        use_other_chapters(self);
    else
        fail(why, STATUS_UNJUDGED, "%s is %s. Run `make`, or `make install`, again.", path,
             file_exists(path) ? "damaged or from another version" : "missing");
    json_decref(config);
    free(path);
    free(prefix);
    free(folder);
    free(executable);
    return found;
}

void installation_clear(installation *self)
{
    char *owned[] = {self->version,
                     self->command,
                     self->data,
                     self->docs,
                     self->lesson,
                     self->tables,
                     self->guides,
                     self->lesson_objects,
                     self->sim_library,
                     self->nvcc,
                     self->cuda_version,
                     self->cuda_include,
                     self->cuda_lib,
                     self->cc,
                     self->cxx,
                     self->bwrap,
                     self->cache,
                     self->library_folders,
                     self->default_workspace};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
    strings_clear(&self->include_dirs);
    strings_clear(&self->library_dirs);
    *self = (installation){0};
}
