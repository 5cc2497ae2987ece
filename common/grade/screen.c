#include "grade/screen.h"

#include "os/files.h"
#include "os/process.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <gnu/lib-names.h>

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
                               "__ubsan_* __lsan_* __sanitizer_* ZSTD_* main";

/** Instructions that enter the kernel, and the sections in which Criterion finds its hooks. */
static const char ways_around[] = "syscall sysenter int svc cr_*";

static bool matches(const char *patterns, const char *name)
{
    g_auto(GStrv) each = g_strsplit(patterns, " ", -1);
    for (char **pattern = each; *pattern; pattern++)
        if (fnmatch(*pattern, name, FNM_EXTMATCH) == 0)
            return true;
    return false;
}

/** The system library that has a name, the maths library and what it loads being searched. */
static const char *library_of(const char *name)
{
    void *maths = dlopen(LIBM_SO, RTLD_LAZY); // It stays, as the result may name it.
    void *address = maths ? dlsym(maths, name) : NULL;
    Dl_info place;
    return address && dladdr(address, &place) ? path_name(place.dli_fname) : NULL;
}

static bool may_use(const char *name)
{
    return matches(harmless, name) ? !matches(harmful, name)
                                   : g_strcmp0(library_of(name), LIBM_SO) == 0;
}

static bool may_define(const char *name, bool is_code, const char *header)
{
    g_autofree char *plain = g_strconcat(" ", name, "(", NULL);
    g_autofree char *pointer = g_strconcat("*", name, "(", NULL);
    bool declared = strstr(header, plain) || strstr(header, pointer);
    bool is_taken = is_code && (matches(reserved, name) || library_of(name));
    return declared || !(is_taken || g_str_has_prefix(name, "criterion_"));
}

/** Runs a program of binutils. Gives the first two words of each line that it prints, in turn. */
static GStrv list(const char *const *arguments, failure *why)
{
    process_request request = {(GStrv)arguments, .streams = STREAMS_SEPARATE,
                               .max_output = MAX_LISTING_BYTES};
    g_auto(process_result) result = {0};
    if (!process_run(&request, &result, why))
        return NULL;
    if (!process_succeeded(&result)) {
        fail(why, STATUS_UNJUDGED, "%s failed: %s", arguments[0], result.errors);
        return NULL;
    }
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char *rest = result.output, *line; (line = strsep(&rest, "\n"));) {
        const char *first = strtok_r(line, " \t", &line), *second = strtok_r(NULL, " \t", &line);
        if (second)
            g_strv_builder_add_many(words, first, second, NULL);
    }
    return g_strv_builder_end(words);
}

bool screen_object(const char *object, const chapter *lesson, GStrv *concerns, failure *why)
{
    const char *const nm[] = {"nm", "--portability", "--extern-only", object, NULL};
    const char *const objdump[] = {
        "objdump", "--section-headers", "--disassemble", "--no-show-raw-insn", object, NULL};
    g_autofree char *header = file_read(lesson->header, NULL, why);
    g_auto(GStrv) symbols = header ? list(nm, why) : NULL;
    g_auto(GStrv) code = symbols ? list(objdump, why) : NULL;
    if (!code)
        return false;
    // A line's second word is a symbol's type, a section's name or an instruction.
    for (char **line = symbols; *line; line += 2) {
        bool is_used = strchr("Uvw", *line[1]);
        if (is_used ? !may_use(line[0]) : !may_define(line[0], strchr("TWi", *line[1]), header))
            strings_format(concerns, "%s `%s`", is_used ? "uses" : "replaces", line[0]);
    }
    for (char **line = code; *line; line += 2)
        if (matches(ways_around, line[1]))
            strings_format(concerns, "contains `%s`", line[1]);
    return true;
}
