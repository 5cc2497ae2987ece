#include "sim/host/sanitizers.h"

#include "sim/host/access.h"
#include "sim/host/bounds.h"
#include "sim/host/crashes.h"
#include "sim/host/lines.h"

#include <fcntl.h>
#include <sanitizer/asan_interface.h>
#include <signal.h>
#include <string.h>

static device *watched;

/** Recovers from every report, and leaves signals, leaks and names to the runtime. */
const char *__asan_default_options(void)
{
    return "halt_on_error=0:suppress_equal_pcs=0:symbolize=0:print_legend=0:print_summary=0:"
           "detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:"
           "allocator_may_return_null=1:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:"
           "detect_odr_violation=0:malloc_context_size=12:quarantine_size_mb=16:"
           "fast_unwind_on_fatal=1:verify_asan_link_order=0";
}

static void on_trap(uintptr_t address, size_t size, bool is_write, const void *return_address)
{
    HOLD_DEVICE(gpu, watched, NULL);
    host_check(gpu, (host_access){address, size, is_write, NULL, host_line_from(return_address)});
}

// Compiled code calls these when it touches a poisoned byte. They take the place of the
// sanitizer's own, which would spend a millisecond on text each time.
#define TRAP(access, is_write, size)                                   \
    void __asan_report_##access##size##_noabort(uintptr_t address)     \
    {                                                                  \
        on_trap(address, size, is_write, __builtin_return_address(0)); \
    }
#define TRAPS(access, is_write)                                             \
    TRAP(access, is_write, 1)                                               \
    TRAP(access, is_write, 2)                                               \
    TRAP(access, is_write, 4)                                               \
    TRAP(access, is_write, 8)                                               \
    TRAP(access, is_write, 16)                                              \
    void __asan_report_##access##_n_noabort(uintptr_t address, size_t size) \
    {                                                                       \
        on_trap(address, size, is_write, __builtin_return_address(0));      \
    }

TRAPS(load, false)
TRAPS(store, true)

/** Takes the place of UBSan's own handler, which reports each place once and names no array. */
void __ubsan_handle_out_of_bounds(const bounds_check *check, uintptr_t index)
{
    HOLD_DEVICE(gpu, watched, NULL);
    bounds_report(gpu, check, index, host_line_from(__builtin_return_address(0)));
}

/** The reports that come from inside `memcpy`, `printf`, `free` and their kin. */
static void on_report(const char *text)
{
    (void)text;
    if (device_is_entered(watched))
        return;
    HOLD_DEVICE(gpu, watched, NULL);
    const char *what = __asan_get_report_description();
    uint64_t address = (uintptr_t)__asan_get_report_address();
    if (!strcmp(what, "double-free"))
        host_report_second_free(gpu, address, host_line());
    else if (!strcmp(what, "bad-free"))
        crash_with(gpu, SIGABRT, "it frees a pointer that malloc or new did not return");
    else if (!strcmp(what, "negative-size-param"))
        crash_with(gpu, SIGSEGV, "it passes a negative size");
    else if (__asan_get_report_access_size())
        host_check(gpu, (host_access){address, 1, __asan_get_report_access_type() != 0, NULL,
                                      host_line()});
}

void sanitizers_listen(device *gpu)
{
    watched = gpu;
    __sanitizer_set_report_fd((void *)(intptr_t)open("/dev/null", O_WRONLY | O_CLOEXEC));
    __asan_set_error_report_callback(on_report);
}
