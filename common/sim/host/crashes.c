#include "sim/host/crashes.h"

#include "base/text.h"
#include "sim/host/access.h"
#include "sim/host/lines.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <ucontext.h>

enum { NULL_PAGES = 1 << 16, HANDLER_STACK_BYTES = 1 << 19 };

static device *watched;
static host_crash_handler *end_program;
/** Near the top of the first thread's stack. */
static uintptr_t stack_top;

void crash_with(device *gpu, int signal_number, const char *cause)
{
    if (cause && !host_is_damaged()) {
        ptx_position line = host_line();
        finding *report =
            finding_create(KIND_CRASH, TOPIC_NONE, "the program crashes on the host (%s)",
                           strsignal(signal_number));
        finding_at(report, line.file, line.line, "%s", cause);
        reporter_insert(device_reporter(gpu), (report_key){.kind = KIND_CRASH}, report);
    }
    end_program(gpu, signal_number);
    __builtin_unreachable();
}

static bool was_write(const ucontext_t *context)
{
#ifdef __x86_64__
    return context->uc_mcontext.gregs[REG_ERR] & 2;
#else
    (void)context;
    return false;
#endif
}

/** A frame that is far too large faults well past the limit, so the reach is generous. */
static bool is_below_stack(uintptr_t address)
{
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    uintptr_t depth = stack_top - address;
    return depth > limit.rlim_cur / 2 && depth < UINT64_C(1) << 34;
}

static const char *cause_of(const device *gpu, const siginfo_t *fault)
{
    uintptr_t address = (uintptr_t)fault->si_addr;
    if (fault->si_signo == SIGABRT)
        return NULL; // A failed assertion or an exception has said why.
    if (fault->si_signo == SIGFPE)
        return "it divides an integer by zero";
    if (fault->si_signo == SIGILL)
        return "it reaches code that cannot run, such as the end of a function with no return";
    if (address < NULL_PAGES && fault->si_code != SI_KERNEL)
        return device_has_run_out(gpu) ? NULL : "it follows a null pointer";
    if (is_below_stack(address))
        return "the stack is full: its local arrays are too large, or it recurses too deeply";
    return "it follows a pointer that leads nowhere";
}

static void on_signal(int number, siginfo_t *fault, void *context)
{
    HOLD_DEVICE(gpu, watched, NULL);
    if (device_is_in_kernel(gpu))
        crash_with(gpu, number, NULL);
    uintptr_t address = (uintptr_t)fault->si_addr;
    if (number != SIGSEGV || !memory_find(device_memory(gpu), address))
        crash_with(gpu, number, cause_of(gpu, fault));
    host_report_stray(gpu, (host_access){address, 1, was_write(context), NULL, host_line()});
    crash_with(gpu, number, NULL);
}

void crashes_listen(device *gpu, host_crash_handler *end)
{
    static char handler_stack[HANDLER_STACK_BYTES];
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    watched = gpu;
    end_program = end;
    stack_top = (uintptr_t)__builtin_frame_address(0);
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags =
                                   (int)(SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESETHAND)};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, NULL);
}
