#include "grade/screen.h"

#include "os/files.h"
#include "os/process.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <gnu/lib-names.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LISTING_BYTES = 128 << 20 };

/** What an exercise may call, besides the maths library: patterns with spaces between them. */
static const char harmless[] =
    // CUDA, the lesson's helpers, and what compilers call by themselves.
    "cuda[A-Z]* __cuda* lesson_* __asan_* __ubsan_handle_* __cxa_* __gxx_* __gcc_* _Unwind_* _Z* "
    "__dso_handle __dynamic_cast __stack_chk_* __tls_get_addr __libc_single_threaded __atomic_* "
    "_GLOBAL_OFFSET_TABLE_ __aarch64_* __*[sdtx][ifc][23] __fix* __float* __assert_fail "
    "__errno_location __ctype_* "
    // Memory, strings and numbers.
    "@(m|c|re|aligned_)alloc posix_memalign memalign free mem@(cpy|move|set|cmp|chr) bzero bcmp "
    "str* ato[ifl] atoll ?(l|ll)abs ?(l|ll)div qsort?(_r) bsearch ffs?(l|ll) "
    "?(s)rand?(om|_r) [dlms]rand48 is@(al*|digit|xdigit|lower|upper|space|print|punct) "
    "to@(lower|upper) __isoc*_@(str*|sscanf) "
    // Printing, the time, threads and ending.
    "?(__)?(v)?(f|s|sn)printf?(_chk) ?(f)puts ?(f)putc putchar fwrite fflush perror std@(out|err) "
    "time clock clock_get@(time|res) gettimeofday difftime ?(u|nano)sleep sched_yield pthread_* "
    "exit _[eE]xit abort atexit";

/** What those patterns take in, but should not. */
static const char harmful[] = "_Z*fstream* _Z*filebuf* _Z*basic_file* _Z*filesystem* "
                              "_Z*criterion* __asan_set_*";

/** The functions that the tests rely on, besides the C library's. An exercise must not define
 *  them, but removed_api.h gives every exercise the cudaThread ones. */
static const char reserved[] = "cr_* json_* bxf_* nn_* testing_* probe_* cuda!(Thread*) __asan_* "
                               "__ubsan_* __lsan_* __sanitizer_* main";

/** Instructions that enter the kernel, and the sections in which Criterion finds its hooks. */
static const char ways_around[] = "syscall sysenter int svc cr_*";

static bool matches(const char *patterns, const char *name)
{
    GStrv each = NULL;
    strings_split(&each, patterns, " ");
    bool found = false;
    for (size_t i = 0; i < strings_count(each) && !found; i++)
        found = fnmatch(each[i], name, FNM_EXTMATCH) == 0;
    strings_clear(&each);
    return found;
}

/** The system library that has a name, the maths library and what it loads being searched. */
static const char *library_of(const char *name)
{
    void *maths = dlopen(LIBM_SO, RTLD_LAZY | RTLD_NODELETE);
    void *address = maths ? dlsym(maths, name) : NULL;
    Dl_info place;
    const char *library = address && dladdr(address, &place) ? path_name(place.dli_fname) : NULL;
    if (maths)
        dlclose(maths);
    return library;
}

static bool may_use(const char *name)
{
    if (matches(harmless, name))
        return !matches(harmful, name);
    const char *library = library_of(name);
    return library && strcmp(library, LIBM_SO) == 0;
}

static bool may_define(const char *name, bool is_code, const char *header)
{
    const char *declared = strstr(header, name);
    while (declared &&
           (declared == header || !strchr(" *", declared[-1]) || declared[strlen(name)] != '('))
        declared = strstr(declared + 1, name);
    bool is_taken = is_code && (matches(reserved, name) || library_of(name));
    return declared || !(is_taken || g_str_has_prefix(name, "criterion_"));
}

/** Runs a program of binutils, and adds the lines that it prints. */
static bool list(const char *program, const char *options, const char *object, GStrv *lines,
                 failure *why)
{
    process_request request = {.streams = STREAMS_SEPARATE, .max_output = MAX_LISTING_BYTES};
    STRINGS_ADD(&request.arguments, program);
    strings_split(&request.arguments, options, " ");
    STRINGS_ADD(&request.arguments, object);
    process_result result;
    bool listed = process_run(&request, &result, why) &&
                  (process_succeeded(&result) ||
                   fail(why, STATUS_UNJUDGED, "%s failed: %s", program, result.errors));
    if (listed)
        strings_split(lines, result.output, "\n");
    process_result_clear(&result);
    process_request_clear(&request);
    return listed;
}

static void screen_symbol(const GStrv *words, const char *header, GStrv *concerns)
{
    const char *name = (*words)[0];
    char type = (*words)[1][0];
    if (strchr("Uvw", type)) {
        if (!may_use(name))
            strings_format(concerns, "uses `%s`", name);
    } else if (!may_define(name, strchr("TWi", type), header)) {
        strings_format(concerns, "replaces `%s`", name);
    }
}

bool screen_object(const char *object, const chapter *lesson, GStrv *concerns, failure *why)
{
    char *header = file_read(lesson->header, NULL, why);
    GStrv lines = NULL;
    bool listed = header && list("nm", "--portability --extern-only", object, &lines, why);
    size_t symbols = strings_count(lines);
    listed = listed && list("objdump", "--section-headers --disassemble --no-show-raw-insn", object,
                            &lines, why);

    // A line's second word is a symbol's type, a section's name or an instruction.
    for (size_t i = 0; listed && i < strings_count(lines); i++) {
        GStrv words = NULL;
        strings_split(&words, lines[i], " \t");
        if (strings_count(words) >= 2 && i < symbols)
            screen_symbol(&words, header, concerns);
        else if (strings_count(words) >= 2 && matches(ways_around, words[1]))
            strings_format(concerns, "contains `%s`", words[1]);
        strings_clear(&words);
    }
    strings_clear(&lines);
    free(header);
    return listed;
}
