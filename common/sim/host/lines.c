#include "sim/host/lines.h"

#include "base/moves.h"
#include "base/table.h"
#include "base/text.h"

#include <backtrace.h>
#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <unwind.h>

enum { CACHE_SIZE = 1 << 12, DEEPEST_FRAME = 200 };

typedef struct cached_line {
    uintptr_t address;
    ptx_position line;
} cached_line;

typedef int object_visitor(struct dl_phdr_info *object, size_t size, void *data);

typedef struct visit {
    object_visitor *visitor;
    void *data;
} visit;

static library_files *libraries;
static const char *moves;
static _Thread_local bool is_reading_lines;

static int visit_first(struct dl_phdr_info *object, size_t size, void *data)
{
    const visit *wanted = data;
    wanted->visitor(object, size, wanted->data);
    return 1;
}

/** Shows libbacktrace the program alone. It would otherwise unpack the debug information of every
 *  shared library, which takes longer than most runs. Being hidden, this binds only the program. */
__attribute__((visibility("hidden"))) int dl_iterate_phdr(object_visitor *callback, void *data)
{
    int (*iterate)(object_visitor *, void *) = NULL;
    *(void **)&iterate = dlsym(RTLD_NEXT, "dl_iterate_phdr");
    return is_reading_lines ? iterate(visit_first, &(visit){callback, data})
                            : iterate(callback, data);
}

void host_lines_start(library_files *files, const char *moved_folders)
{
    moves = moved_folders;
    libraries = files;
}

/** Each file has one string, so that lines can be compared by its address. */
static const char *present_path(const char *file)
{
    static hash_table paths = {.record_size = sizeof(char *)};
    char **path = table_record(&paths, file, strlen(file));
    if (!*path)
        *path = moves_apply(moves, file);
    return *path;
}

static bool is_users_file(const char *file)
{
    const char *name = basename(file);
    bool is_nvccs_stub = strstr(name, ".cudafe1.") || strstr(name, "tmpxft_") == name;
    // Our build records its sources relative to ".", and a user's are recorded in full.
    return file[0] == '/' && !is_nvccs_stub && !is_library_file(libraries, file);
}

/** Called for each inlined frame of one address, innermost first, until it returns nonzero. */
static int take_users_frame(void *data, UNUSED uintptr_t address, const char *file, int line,
                            UNUSED const char *function)
{
    if (!file || line <= 0 || !is_users_file(present_path(file)))
        return 0;
    *(ptx_position *)data = (ptx_position){.file = present_path(file), .line = (unsigned)line};
    return 1;
}

static void ignore_error(UNUSED void *data, UNUSED const char *message, UNUSED int number)
{
}

static ptx_position line_at(uintptr_t address)
{
    static struct backtrace_state *state;
    static cached_line cache[CACHE_SIZE];
    cached_line *entry = &cache[address % CACHE_SIZE];
    if (entry->address == address)
        return entry->line;

    if (!state)
        state = backtrace_create_state(NULL, false, ignore_error, NULL);
    *entry = (cached_line){.address = address};
    is_reading_lines = true;
    backtrace_pcinfo(state, address, take_users_frame, ignore_error, &entry->line);
    is_reading_lines = false;
    return entry->line;
}

ptx_position host_line_of(const void *address)
{
    return line_at((uintptr_t)address - 1);
}

typedef struct search {
    ptx_position line;
    unsigned frames;
} search;

static _Unwind_Reason_Code try_frame(struct _Unwind_Context *frame, void *data)
{
    search *state = data;
    int was_interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(frame, &was_interrupted);
    state->line = line_at(was_interrupted ? address : address - 1);
    return state->line.file || ++state->frames == DEEPEST_FRAME ? _URC_END_OF_STACK
                                                                : _URC_NO_REASON;
}

ptx_position host_line(const void *caller)
{
    search state = {.line = caller ? host_line_of(caller) : (ptx_position){0}};
    if (!state.line.file)
        _Unwind_Backtrace(try_frame, &state);
    return state.line;
}
