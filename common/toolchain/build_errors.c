#include "toolchain/build_errors.h"

#include "base/text.h"
#include "os/files.h"
#include "toolchain/compile.h"
#include "toolchain/pasted_text.h"

#include <fnmatch.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

typedef struct feature {
    const char *pattern; // For fnmatch(), with its extensions.
    const char *name;
} feature;

/** By the name of a function or a header. The first match counts. */
static const feature libraries[] = {
    {"cublas*", "cuBLAS"},
    {"cufft*", "cuFFT"},
    {"curand*", "cuRAND's host library"},
    {"cusparse*", "cuSPARSE"},
    {"cusolver*", "cuSOLVER"},
    {"cudnn*", "cuDNN"},
    {"nccl*", "NCCL"},
    {"npp[A-Zis.]*", "NPP"},
    {"nvrtc*", "NVRTC"},
    {"nv@(jpeg|ml|tx|ToolsExt)*", "NVIDIA's other libraries"},
    {"@(cudaGL*|cudaGraphics*|cuda_gl_interop.h|gl[A-Z]*|glut[A-Z]*)", "graphics interoperation"},
    {"*(_)cuda@(CDP*|LaunchDevice*|GetParameterBuffer*)", "dynamic parallelism"},
    {"cuda*@(Texture|Surface|Array|ChannelDesc)*", "textures and surfaces"},
    {"cuda*@(Graph|Capture|Capturing)*", "CUDA graphs"},
    {"cu[A-Z]*", "the CUDA driver API"},
    {"*(_)cuda[A-Z]*", "a runtime function that the simulator lacks"},
};

/** By a line of nvcc's. */
static const feature constructs[] = {
    {"*kernel launch from __device__ or __global__ functions*", "dynamic parallelism"},
    {"*calling a __global__ function*is only allowed*", "dynamic parallelism"},
    {"*error: @(texture|surface) is not a template*", "textures and surfaces"},
    {"*error: identifier \"cuda@(Bind|Unbind)@(Texture|Surface)*", "textures and surfaces"},
};

static const char *feature_of(const char *text, const feature *features, size_t count)
{
    for (size_t i = 0; text && i < count; i++)
        if (fnmatch(features[i].pattern, text, FNM_EXTMATCH) == 0)
            return features[i].name;
    return NULL;
}

/** A new copy of what the first group of an extended regular expression matches, or NULL. */
static char *capture(const char *text, const char *pattern)
{
    regex_t compiled;
    regmatch_t groups[2];
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE) != 0)
        return NULL;
    bool found = regexec(&compiled, text, COUNT_OF(groups), groups, 0) == 0;
    regfree(&compiled);
    return found ? strndup(text + groups[1].rm_so, (size_t)(groups[1].rm_eo - groups[1].rm_so))
                 : NULL;
}

/** The "/path:12" or "/path(12)" that a tool's line is about; the caller frees `file`. */
static finding_location place_in(const char *line)
{
    finding_location place = {0};
    char *both = capture(line, "(/[^:]*[:(][0-9]+)[:)]");
    if (both) {
        char *number = both + strlen(both);
        while (number[-1] != ':' && number[-1] != '(')
            number--;
        number[-1] = '\0';
        place = (finding_location){.file = both, .line = (unsigned)strtoul(number, NULL, 10)};
    }
    return place;
}

static void refuse(finding_list *refusals, const char *name, const char *symbol, const char *line)
{
    char *headline = text_format("the program uses %s", name);
    for (size_t i = 0; i < refusals->count; i++) {
        if (g_str_has_prefix(refusals->items[i]->message, headline)) {
            free(headline);
            return;
        }
    }
    finding *refusal = finding_new(FINDING_UNJUDGED, "unsupported", NULL, "%s%s%s%s", headline,
                                   symbol ? " (`" : "", symbol ? symbol : "", symbol ? "`)" : "");
    finding_location place = place_in(line);
    if (place.file)
        finding_at(refusal, place.file, place.line, "%s", "");
    finding_explain(refusal, "That is not supported, so the program was not run. To check its "
                             "other kernels, cut this part out.");
    finding_list_add(refusals, refusal);
    free(place.file);
    free(headline);
}

char *build_errors_tidy(const char *said)
{
    static const char noise[] = "@(*from unit.c*|*detected in the compilation of*|Remark: The "
                                "warnings can be*|compilation terminated.|collect2:*)";
    GStrv lines = NULL;
    GStrv kept = NULL;
    strings_split(&lines, said, "\n");
    for (size_t i = 0; i < strings_count(lines); i++)
        if (fnmatch(noise, lines[i], FNM_EXTMATCH) != 0)
            strings_format(&kept, "%s\n", lines[i]);
    char *tidy = strings_join(&kept, "");
    strings_clear(&kept);
    strings_clear(&lines);
    return tidy;
}

static char *pasted_errors_in(const char *path)
{
    size_t size = 0;
    char *text = path ? file_read(path, &size, NULL) : NULL;
    char *errors = text ? pasted_text_errors(path, text, size) : NULL;
    free(text);
    return errors;
}

/** Looks in the source, and then in the header that the first error is in. */
static char *pasted_errors(const char *source, const char *said)
{
    char *errors = pasted_errors_in(source);
    char *first = errors ? NULL : capture(said, "^(/.*error.*)$");
    if (first) {
        finding_location place = place_in(first);
        errors = pasted_errors_in(place.file);
        free(place.file);
    }
    free(first);
    return errors;
}

static void refuse_constructs(const char *said, finding_list *refusals)
{
    GStrv lines = NULL;
    strings_split(&lines, said, "\n");
    for (size_t i = 0; i < strings_count(lines); i++) {
        const char *line = lines[i];
        char *header = capture(line, "fatal error: ([^:]*): No such file");
        // A missing "cudaHelpers.h" is the user's own, and no runtime function.
        const char *name = header && !g_str_has_prefix(header, "cuda")
                               ? feature_of(header, libraries, COUNT_OF(libraries))
                               : feature_of(line, constructs, COUNT_OF(constructs));
        if (name)
            refuse(refusals, name, header, line);
        free(header);
    }
    strings_clear(&lines);
}

static bool hides_kernels(const char *source)
{
    char *text = language_of(source) == LANGUAGE_CUDA ? NULL : file_read(source, NULL, NULL);
    bool found = text && (strstr(text, "__global__") || strstr(text, "<<<"));
    free(text);
    return found;
}

char *build_errors_of_compiler(const char *source, const char *said, finding_list *refusals)
{
    char *pasted = pasted_errors(source, said);
    if (pasted)
        return pasted;
    if (hides_kernels(source))
        return text_format("%s: error: a file with kernels needs a name that ends in .cu\n",
                           source);
    refuse_constructs(said, refusals);
    return refusals->count ? g_strdup("") : build_errors_tidy(said);
}

static char *explain_undefined(const build_request *request, const char *symbol)
{
    if (strcmp(symbol, "main") == 0)
        return g_strdup("error: there is no `main` function, so there is nothing to run.\n"
                        "Add one that launches the kernels, or name the file that has it too.\n");
    if (request->chapter)
        return text_format("error: `%s` is used but not defined.\nKeep the name and the "
                           "parameters of each function that %s declares.\n",
                           symbol, path_name(request->chapter->header));
    return text_format("error: `%s` is used but not defined. Is a source file missing?\n", symbol);
}

static char *explain_linker_line(const build_request *request, const char *line,
                                 finding_list *refusals)
{
    char *missing = capture(line, "[Uu]ndefined reference to [`']([^']*)'");
    char *doubled = capture(line, "[Mm]ultiple definition of [`']([^']*)'");
    const char *name = feature_of(missing, libraries, COUNT_OF(libraries));
    char *error = NULL;
    if (name)
        refuse(refusals, name, missing, line);
    else if (missing)
        error = explain_undefined(request, missing);
    else if (doubled)
        error = text_format("error: `%s` is defined in more than one file.\n", doubled);
    free(doubled);
    free(missing);
    return error;
}

char *build_errors_of_linker(const build_request *request, const char *said, finding_list *refusals)
{
    GStrv lines = NULL;
    GStrv errors = NULL;
    strings_split(&lines, said, "\n");
    for (size_t i = 0; i < strings_count(lines); i++) {
        char *error = explain_linker_line(request, lines[i], refusals);
        if (error && !strings_contain(&errors, error))
            STRINGS_ADD(&errors, error);
        free(error);
    }
    char *text = refusals->count         ? g_strdup("")
                 : strings_count(errors) ? strings_join(&errors, "")
                                         : build_errors_tidy(said);
    strings_clear(&errors);
    strings_clear(&lines);
    return text;
}

char *build_errors_first(const char *said)
{
    const char *line = strstr(said, "error");
    while (line && line > said && line[-1] != '\n')
        line--;
    line = line ? line : said;
    return text_format("%.*s", (int)strcspn(line, "\n"), line);
}
