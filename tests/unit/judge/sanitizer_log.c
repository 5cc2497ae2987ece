/** @file
 *  compute-sanitizer's reports become findings. */
#include "judge/sanitizer_log.h"

#include <criterion/criterion.h>

#define STRAY_WRITE(thread)                                                                   \
    "========= Invalid __global__ write of size 4 bytes\n"                                    \
    "=========     at fill(int *)+0x70 in /home/my work/fill.cu:9\n"                          \
    "=========     by thread (" thread ",0,0) in block (0,0,0)\n"                             \
    "=========     Access to 0x7f0000000010 is out of bounds\n"                               \
    "=========     and is 1 bytes after the nearest allocation at 0x7f0000000000 of size 16 " \
    "bytes\n"                                                                                 \
    "=========     Saved host backtrace up to driver entry point at kernel launch time\n"     \
    "=========         Host Frame: main in fill.cu:20 [0x8a5e] in program\n"                  \
    "========= \n"

Test(sanitizer_log, a_fault_is_said_once_without_its_consequences)
{
    finding_list findings = {0};
    sanitizer_log_read(
        &findings,
        "========= COMPUTE-SANITIZER\n" STRAY_WRITE("4") STRAY_WRITE(
            "5") "========= Program hit cudaErrorLaunchFailure (error 719) due to \"unspecified "
                 "launch failure\" on CUDA API call to cudaFree.\n"
                 "=========\n"
                 "========= Target application returned an error\n"
                 "========= ERROR SUMMARY: 3 errors\n");
    cr_assert_eq(findings.count, 1);
    const finding *item = findings.items[0];
    cr_expect_str_eq(kind_table[item->type.kind].name, "out-of-bounds");
    cr_expect_eq(item->count, 2);
    cr_expect_str_eq(item->locations[0].file, "/home/my work/fill.cu");
    cr_expect_eq(item->locations[0].line, 9);
    cr_expect_str_eq(item->locations[0].detail, "by thread (4,0,0) in block (0,0,0)");
}

Test(sanitizer_log, a_clean_run_has_no_finding)
{
    finding_list findings = {0};
    sanitizer_log_read(&findings,
                       "========= COMPUTE-SANITIZER\n========= ERROR SUMMARY: 0 errors\n");
    cr_expect_eq(findings.count, 0);
}

Test(sanitizer_log, its_own_failure_is_no_verdict)
{
    finding_list findings = {0};
    sanitizer_log_read(&findings, "========= Error: Device not supported.\n");
    cr_expect_eq(finding_list_count(&findings, FINDING_UNJUDGED), 1);
    cr_expect_eq(findings.count, 1);
}

static void expect_one(const char *log, const char *kind)
{
    finding_list findings = {0};
    sanitizer_log_read(&findings, log);
    cr_assert_eq(findings.count, 1);
    cr_expect_str_eq(kind_table[findings.items[0]->type.kind].name, kind);
    cr_expect_eq(findings.items[0]->severity, FINDING_ERROR);
}

#define FAILED_CALL(error, call) \
    "========= Program hit " error " (error 1) due to \"it\" on CUDA API call to " call ".\n"

Test(sanitizer_log, an_assertion_is_said_once)
{
    expect_one("========= Warp assert\n" FAILED_CALL("cudaErrorAssert", "cudaFree"), "assert");
}

Test(sanitizer_log, asking_about_an_error_is_no_second_one)
{
    expect_one(FAILED_CALL("cudaErrorMemoryAllocation", "cudaMalloc")
                   FAILED_CALL("cudaErrorMemoryAllocation", "cudaGetLastError"),
               "api-error");
}

Test(sanitizer_log, a_host_crash_is_a_finding)
{
    expect_one("========= Error: process didn't terminate successfully\n"
               "========= Target application returned an error\n",
               "crash");
}
