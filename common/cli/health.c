#include "cli/health.h"

#include "base/text.h"
#include "grade/sandbox.h"
#include "judge/diagnosis.h"
#include "os/files.h"
#include "toolchain/build_errors.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { PATIENCE_SECONDS = 120 };

static const char kernel_program[] =
    "__global__ void fill(int *out) { out[threadIdx.x] = 1; }\n"
    "int main() { int *out; cudaMalloc(&out, 8); fill<<<1, 3>>>(out); return cudaFree(out); }\n";

static health well(char *detail)
{
    return (health){.detail = detail};
}

static health unwell(char *detail, const char *remedy)
{
    return (health){detail, g_strdup(remedy)};
}

/** A remedy that runs make with these words in the source folder. */
static health needs_make(const installation *home, char *detail, const char *words)
{
    if (home->default_workspace)
        return (health){
            detail, text_format("make -C '%s' %s && make -C '%s'", home->data, words, home->data)};
    return (health){detail, text_format("make %s && make install  (in the source folder)", words)};
}

/** Runs and clears `command`. Its output, or why it could not start, goes to `output`. */
static bool attempt(GStrv *command, const char *scratch, char **output)
{
    failure why = {0};
    process_result result = {0};
    process_request request = {.arguments = *command,
                               .folder = scratch,
                               .max_seconds = PATIENCE_SECONDS,
                               .max_output = 1 << 20};
    // With BXFI_MAP, a Criterion program takes itself for another's worker.
    STRINGS_ADD(&request.environment, "ASAN_OPTIONS", "BXFI_MAP", "LC_ALL=C");
    bool started = process_run(&request, &result, &why);
    bool succeeded = started && process_succeeded(&result);
    free(*output);
    *output = g_strdup(started ? result.output : why.message);
    process_result_clear(&result);
    process_request_clear(&request);
    failure_clear(&why);
    *command = NULL;
    return succeeded;
}

static char *write_source(const char *scratch, const char *name, const char *text)
{
    failure why = {0};
    char *path = path_join(scratch, name);
    file_write_text(path, text, &why); // The compiler then reports a missing file.
    failure_clear(&why);
    return path;
}

/** Compiles a C program with one more option, and runs it. */
static bool build_and_run(const installation *home, const char *scratch, const char *program,
                          const char *option, char **output)
{
    char *source = write_source(scratch, "probe.c", program);
    GStrv command = NULL;
    STRINGS_ADD(&command, home->cc, source, "-o", "probe", option);
    for (size_t i = 0; i < strings_count(home->include_dirs); i++)
        STRINGS_ADD(&command, "-isystem", home->include_dirs[i]);
    for (size_t i = 0; i < strings_count(home->library_dirs); i++)
        STRINGS_ADD(&command, "-L", home->library_dirs[i], "-Wl,--disable-new-dtags,-rpath",
                    "-Xlinker", home->library_dirs[i]);
    free(source);
    if (!attempt(&command, scratch, output))
        return false;
    strings_format(&command, "%s/probe", scratch);
    return attempt(&command, scratch, output);
}

static health check_nvcc(const installation *home, const char *scratch)
{
    char *output = NULL;
    GStrv command = NULL;
    STRINGS_ADD(&command, home->nvcc, "--version");
    char *release = text_format("release %s,", home->cuda_version);
    health found;
    if (!attempt(&command, scratch, &output))
        found = needs_make(home, build_errors_first(output), "setup");
    else if (!strstr(output, release))
        found = needs_make(
            home, text_format("%s is no longer CUDA %s", home->nvcc, home->cuda_version), "setup");
    else
        found = well(text_format("CUDA %s, %s", home->cuda_version, home->nvcc));
    free(release);
    free(output);
    return found;
}

static health check_host_compiler(const installation *home, const char *scratch)
{
    char *output = NULL;
    char *source = write_source(scratch, "probe.cu", kernel_program);
    GStrv command = NULL;
    STRINGS_ADD(&command, home->nvcc, "-ccbin", home->cxx, "-arch=sm_80", "-c", source);
    health found = attempt(&command, scratch, &output)
                       ? well(text_format("nvcc accepts %s", home->cxx))
                       : needs_make(home, build_errors_first(output), "setup CXX=g++-12");
    if (found.remedy) {
        char *rebuild = found.remedy;
        found.remedy = text_format("sudo apt-get install g++-12 && %s", rebuild);
        free(rebuild);
    }
    free(source);
    free(output);
    return found;
}

static health check_library(const installation *home, const char *scratch, const char *program,
                            const char *option)
{
    char *output = NULL;
    health found = build_and_run(home, scratch, program, option, &output)
                       ? well(g_strdup("compiles, links and runs"))
                       : needs_make(home, build_errors_first(output), "setup FETCH=libraries");
    free(output);
    return found;
}

static health check_criterion(const installation *home, const char *scratch)
{
    return check_library(home, scratch,
                         "#include <criterion/criterion.h>\nTest(probe, runs) { cr_assert(1); }\n",
                         "-lcriterion");
}

static health check_jansson(const installation *home, const char *scratch)
{
    return check_library(home, scratch,
                         "#include <jansson.h>\nint main(void) { return !json_null(); }\n",
                         "-ljansson");
}

static bool is_limited(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

static const char *sanitizer_remedy(const char *output)
{
    if (strstr(output, "cannot find") || strstr(output, "error while loading"))
        return "sudo apt-get install --reinstall \"libgcc-$(gcc -dumpversion)-dev\"";
    if (is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA))
        return "ulimit -v unlimited; ulimit -d unlimited";
    if (getenv("LD_PRELOAD"))
        return "unset LD_PRELOAD";
    // Older sanitizers cannot place their shadow memory under newer kernels' randomisation.
    return "sudo sysctl vm.mmap_rnd_bits=28  (or, without root: setarch -R \"$SHELL\")";
}

static health check_sanitizers(const installation *home, const char *scratch)
{
    char *output = NULL;
    build_and_run(home, scratch,
                  "int main(int count, char **words) { int a[1] = {0}; return a[count]; }\n",
                  "-fsanitize=address,bounds", &output);
    health found = strstr(output, "stack-buffer-overflow") && strstr(output, "out of bounds")
                       ? well(g_strdup("AddressSanitizer and UBSan catch an overrun"))
                       : unwell(build_errors_first(output), sanitizer_remedy(output));
    free(output);
    return found;
}

static health check_simulator(const installation *home, const char *scratch)
{
    // A cache of its own, so that the program is really compiled today.
    installation fresh = *home;
    fresh.cache = text_format("%s/cache", scratch);
    char *source = write_source(scratch, "probe.cu", kernel_program);
    diagnosis_request request = {.capture = true};
    STRINGS_ADD(&request.build.sources, source);
    diagnosis result = {0};
    failure why = {0};
    health found;
    if (!diagnose(&fresh, &(catalogue){0}, &request, &result, &why))
        found = needs_make(home, build_errors_first(why.message), "clean");
    else if (result.verdict != VERDICT_FINDINGS)
        found = needs_make(home, g_strdup("it misses a kernel's overrun"), "clean");
    else
        found = well(g_strdup("runs a kernel and finds its overrun"));
    failure_clear(&why);
    diagnosis_clear(&result);
    diagnosis_request_clear(&request);
    free(source);
    free(fresh.cache);
    return found;
}

static health check_sandbox(const installation *home, const char *scratch)
{
    (void)scratch;
    failure why = {0};
    if (sandbox_works(home, &why))
        return well(text_format("%s starts", home->bwrap));
    if (!home->bwrap || !file_exists(home->bwrap))
        return needs_make(home, why.message, "setup");
    if (file_exists("/proc/sys/kernel/apparmor_restrict_unprivileged_userns"))
        return unwell(why.message, "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0");
    return unwell(why.message, "sudo sysctl user.max_user_namespaces=10000  (in a container, "
                               "allow user namespaces, or use `pitfalls grade --no-sandbox`)");
}

health health_of_card(const card *gpu, const char *cuda_version)
{
    enum { OLDEST_FOR_12 = 50, OLDEST_FOR_13 = 75, BLACKWELL = 100, FIRST_FOR_BLACKWELL = 12080 };
    char *dot = NULL;
    long major = strtol(cuda_version, &dot, 10);
    long toolkit = major * 1000 + (*dot ? strtol(dot + 1, NULL, 10) * 10 : 0);
    int driver = gpu->driver_version;
    char *facts = text_format("%s (sm_%d), driver for CUDA %d.%d, toolkit %s", gpu->name,
                              gpu->capability, driver / 1000, driver % 1000 / 10, cuda_version);
    const char *fault = NULL;
    const char *remedy = "make setup NVCC=/usr/local/cuda-12/bin/nvcc && make  (with CUDA 12)";
    if (gpu->capability < OLDEST_FOR_12 || driver < 12000) {
        fault = driver < 12000 ? "the driver is too old" : "the card is too old";
        remedy = driver < 12000 ? "sudo ubuntu-drivers install  (or your system's newest driver)"
                                : "pitfalls test --device sim";
    } else if (major >= 13 && gpu->capability < OLDEST_FOR_13) {
        fault = "CUDA 13 no longer compiles for this card";
    } else if (driver / 1000 < major) {
        // A program built for the card itself runs on any driver of its major version.
        fault = "the driver is older than the toolkit";
    } else if (gpu->capability >= BLACKWELL && toolkit < FIRST_FOR_BLACKWELL) {
        fault = "the toolkit is older than the card";
        remedy = driver >= 13000 ? "make setup FETCH=cuda && make"
                                 : "make setup NVCC=/usr/local/cuda-12.8/bin/nvcc && make";
    }
    if (!fault)
        return well(facts);
    health found = unwell(text_format("%s: %s", fault, facts), remedy);
    free(facts);
    return found;
}

static health check_card(const installation *home, const char *scratch)
{
    (void)scratch;
    failure why = {0};
    card gpu;
    if (card_find(&gpu, &why))
        return health_of_card(&gpu, home->cuda_version);
    return unwell(why.message, "sudo ubuntu-drivers install  (if this machine has an NVIDIA card)");
}

const health_check health_checks[] = {
    {"nvcc", NULL, false, check_nvcc},
    {"host compiler", NULL, true, check_host_compiler},
    {"Criterion", NULL, false, check_criterion},
    {"jansson", NULL, false, check_jansson},
    {"sanitizers", NULL, false, check_sanitizers},
    {"simulator", NULL, true, check_simulator},
    {"sandbox", "`pitfalls grade`", false, check_sandbox},
    {"GPU", "--device gpu", false, check_card},
    {0},
};

void health_clear(health *self)
{
    free(self->detail);
    free(self->remedy);
    *self = (health){0};
}
