#include "cli/health.h"

#include "grade/sandbox.h"
#include "judge/diagnosis.h"
#include "os/files.h"
#include "toolchain/build_errors.h"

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
        return (health){detail, g_strdup_printf("make -C '%s' %s && make -C '%s'", home->data,
                                                words, home->data)};
    return (health){detail,
                    g_strdup_printf("make %s && make install  (in the source folder)", words)};
}

/** Runs a command in `scratch`. `output` gets what it said, or why it could not start. */
static bool attempt(const char *const *command, const char *scratch, char **output)
{
    g_auto(failure) why = {0};
    g_auto(process_result) result = {0};
    g_auto(process_request) request = {.arguments = g_strdupv((GStrv)command),
                                       .folder = scratch,
                                       .max_seconds = PATIENCE_SECONDS,
                                       .max_output = 1 << 20};
    // With BXFI_MAP, a Criterion program takes itself for another's worker.
    STRINGS_ADD(&request.environment, "ASAN_OPTIONS", "BXFI_MAP", "LC_ALL=C");
    bool started = process_run(&request, &result, &why);
    g_free(*output);
    *output = g_strdup(started ? result.output : why.message);
    return started && process_succeeded(&result);
}
#define ATTEMPT(scratch, output, ...) attempt((const char *[]){__VA_ARGS__, NULL}, scratch, output)

static char *write_source(const char *scratch, const char *name, const char *text)
{
    char *path = g_build_filename(scratch, name, NULL);
    file_write_text(path, text, NULL); // The compiler then reports a missing file.
    return path;
}

/** Compiles a C program with one more option, and runs it. */
static bool build_and_run(const installation *home, const char *scratch, const char *program,
                          const char *option, char **output)
{
    g_autofree char *source = write_source(scratch, "probe.c", program);
    g_autofree char *probe = g_build_filename(scratch, "probe", NULL);
    g_auto(GStrv) command = NULL;
    STRINGS_ADD(&command, home->cc, source, "-o", probe, option);
    for (char **folder = home->include_dirs; *folder; folder++)
        STRINGS_ADD(&command, "-isystem", *folder);
    for (char **folder = home->library_dirs; *folder; folder++)
        STRINGS_ADD(&command, "-L", *folder, "-Wl,--disable-new-dtags,-rpath", "-Xlinker", *folder);
    return attempt((const char *const *)command, scratch, output) &&
           ATTEMPT(scratch, output, probe);
}

static health check_nvcc(const installation *home, const char *scratch)
{
    g_autofree char *output = NULL;
    g_autofree char *release = g_strdup_printf("release %s,", home->cuda_version);
    if (!ATTEMPT(scratch, &output, home->nvcc, "--version"))
        return needs_make(home, build_errors_first(output), "setup");
    if (!strstr(output, release))
        return needs_make(
            home, g_strdup_printf("%s is no longer CUDA %s", home->nvcc, home->cuda_version),
            "setup");
    return well(g_strdup_printf("CUDA %s, %s", home->cuda_version, home->nvcc));
}

static health check_host_compiler(const installation *home, const char *scratch)
{
    g_autofree char *output = NULL;
    g_autofree char *source = write_source(scratch, "probe.cu", kernel_program);
    if (ATTEMPT(scratch, &output, home->nvcc, "-ccbin", home->cxx, "-arch=sm_80", "-c", source))
        return well(g_strdup_printf("nvcc accepts %s", home->cxx));
    health found = needs_make(home, build_errors_first(output), "setup CXX=g++-12");
    g_autofree char *rebuild = found.remedy;
    found.remedy = g_strconcat("sudo apt-get install g++-12 && ", rebuild, NULL);
    return found;
}

static health check_library(const installation *home, const char *scratch, const char *program,
                            const char *option)
{
    g_autofree char *output = NULL;
    return build_and_run(home, scratch, program, option, &output)
               ? well(g_strdup("compiles, links and runs"))
               : needs_make(home, build_errors_first(output), "setup FETCH=libraries");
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

static health check_zstd(const installation *home, const char *scratch)
{
    return check_library(home, scratch,
                         "#include <zstd.h>\nint main(void) { return !ZSTD_versionNumber(); }\n",
                         "-lzstd");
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
    g_autofree char *output = NULL;
    build_and_run(home, scratch,
                  "int main(int count, char **words) { int a[1] = {0}; return a[count]; }\n",
                  "-fsanitize=address,bounds", &output);
    return strstr(output, "stack-buffer-overflow") && strstr(output, "out of bounds")
               ? well(g_strdup("AddressSanitizer and UBSan catch an overrun"))
               : unwell(build_errors_first(output), sanitizer_remedy(output));
}

static health check_simulator(const installation *home, const char *scratch)
{
    // A cache of its own, so that the program is really compiled today.
    g_autofree char *cache = g_build_filename(scratch, "cache", NULL);
    installation fresh = *home;
    fresh.cache = cache;
    g_autofree char *source = write_source(scratch, "probe.cu", kernel_program);
    g_auto(diagnosis_request) request = {.capture = true};
    STRINGS_ADD(&request.build.sources, source);
    g_auto(diagnosis) result = {0};
    g_auto(failure) why = {0};
    if (!diagnose(&fresh, &(catalogue){0}, &request, &result, &why))
        return needs_make(home, build_errors_first(why.message), "clean");
    if (result.verdict != VERDICT_FINDINGS)
        return needs_make(home, g_strdup("it misses a kernel's overrun"), "clean");
    return well(g_strdup("runs a kernel and finds its overrun"));
}

static health check_sandbox(const installation *home, G_GNUC_UNUSED const char *scratch)
{
    failure why = {0};
    if (sandbox_works(home, &why))
        return well(g_strdup_printf("%s starts", home->bwrap));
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
    g_autofree char *facts =
        g_strdup_printf("%s (sm_%d), driver for CUDA %d.%d, toolkit %s", gpu->name, gpu->capability,
                        driver / 1000, driver % 1000 / 10, cuda_version);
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
    return fault ? unwell(g_strdup_printf("%s: %s", fault, facts), remedy) : well(g_strdup(facts));
}

static health check_card(const installation *home, G_GNUC_UNUSED const char *scratch)
{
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
    {"zstd", NULL, false, check_zstd},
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
}
