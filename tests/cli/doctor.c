#include "cli/grade_support.h"

#include <sys/resource.h>
#include <sys/stat.h>

TestSuite(doctor, .init = enter_scratch, .fini = leave_scratch);

Test(doctor, passes_a_machine_that_has_built_the_workbook)
{
    process_result run = PITFALLS("doctor");
    ASSERT_STATUS(run, 0);
    static const char *const names[] = {"nvcc", "host compiler", "Criterion", "jansson",
                                        "zstd", "sanitizers",    "simulator"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        EXPECT_HAS(run.output, text_format("ok      %s", names[i]));
    EXPECT_HAS(run.output, "GPU");
}

Test(doctor, says_how_to_mend_a_missing_nvcc)
{
    process_result run = run_program(pitfalls_with("nvcc", "/gone/nvcc"), WORDS("doctor"));
    ASSERT_STATUS(run, 1);
    EXPECT_HAS(run.output, "FAILED  nvcc");
    EXPECT_HAS(run.output, "' setup && make");
    EXPECT_HAS(run.output, "skipped simulator");
}

Test(doctor, says_how_to_mend_a_host_compiler_that_nvcc_refuses)
{
    put_file("g++", "#!/bin/sh\nexec g++ -U__GNUC__ -D__GNUC__=99 \"$@\"\n");
    chmod("g++", 0755);
    process_result run = run_program(pitfalls_with("cxx", realpath("g++", NULL)), WORDS("doctor"));
    ASSERT_STATUS(run, 1);
    EXPECT_HAS(run.output, "FAILED  host compiler");
    EXPECT_HAS(run.output, "unsupported GNU version");
    EXPECT_HAS(run.output, "CXX=g++-12");
}

Test(doctor, says_when_a_limit_on_memory_stops_the_sanitizers)
{
    const rlim_t limit = (rlim_t)64 << 30;
    cr_assert_eq(setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}), 0);
    process_result run = PITFALLS("doctor");
    ASSERT_STATUS(run, 1);
    EXPECT_HAS(run.output, "FAILED  sanitizers");
    EXPECT_HAS(run.output, "ulimit -v unlimited");
}

Test(doctor, reports_and_mends_a_damaged_cache)
{
    setenv("PITFALLS_CACHE", "cache", 1);
    put_file("empty.cu", "int main() {}\n");
    PITFALLS("diagnose", "empty.cu");
    GStrv names = NULL;
    folder_list(&names, "cache", "");
    for (char **name = names; *name; name++)
        cr_assert_eq(truncate(path_join("cache", *name), 0), 0);
    process_result run = PITFALLS("doctor");
    ASSERT_STATUS(run, 0);
    EXPECT_HAS(run.output, "files were damaged");
    EXPECT_LACKS(run.output, "ok      build cache");
    cr_expect_str_empty(run_program("find", WORDS("cache", "-name", "*.program")).output);
}

Test(doctor, fails_a_cache_that_cannot_be_written)
{
    put_file("file", "in the way");
    setenv("PITFALLS_CACHE", "file/cache", 1);
    process_result run = PITFALLS("doctor");
    ASSERT_STATUS(run, 1);
    EXPECT_HAS(run.output, "FAILED  build cache");
}
