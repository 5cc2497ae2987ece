#include "judge/sanitizer_log.h"

#include "os/strv.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const char margin[] = "========= ";

/** Lines that open no report. */
static const char chatter[] = "@(COMPUTE-SANITIZER*|ERROR SUMMARY*|LEAK SUMMARY*|Target applic*|"
                              "Error: Target applic*|Warning*)";

/** Lines that, after a finding, only repeat it: a fault makes every later call fail. */
static const char echoes[] = "@(Program hit cudaError@(LaunchFailure|Assert|IllegalAddress|"
                             "MisalignedAddress) *|* call to cuda@(Get|PeekAt)LastError.|"
                             "Error: process didn't*)";

static finding_kind kind_of(const char *report)
{
    if (g_str_has_prefix(report, "Warp assert") || strstr(report, "cudaErrorAssert"))
        return KIND_ASSERT;
    if (g_str_has_prefix(report, "Program hit"))
        return KIND_API_ERROR;
    if (g_str_has_prefix(report, "Error: process didn't"))
        return KIND_CRASH;
    if (g_str_has_prefix(report, "Error") || g_str_has_prefix(report, "Internal"))
        return KIND_UNSUPPORTED;
    return strstr(report, "isaligned") ? KIND_MISALIGNED : KIND_OUT_OF_BOUNDS;
}

/** Takes the first frame that ends in " in FILE:LINE". */
static void locate(finding *item, const char *report)
{
    g_autofree char *thread = text_capture(report, "(?m)^ *(.*by thread.*)");
    g_autofree char *file = text_capture(report, "(?m)\\n.*? in (.*):[0-9]+$");
    g_autofree char *line = text_capture(report, "(?m)\\n.*? in .*:([0-9]+)$");
    if (file)
        finding_at(item, file, (unsigned)strtoul(line, NULL, 10), "%s", thread ? thread : "");
}

static finding *earlier_like(const finding_list *findings, const finding *item)
{
    for (size_t i = 0; i < findings->count; i++) {
        finding *earlier = findings->items[i];
        if (strcmp(earlier->message, item->message) == 0 &&
            earlier->locations[0].line == item->locations[0].line)
            return earlier;
    }
    return NULL;
}

static void add_report(finding_list *findings, const char *report)
{
    g_autofree char *headline = g_strndup(report, strcspn(report, "\n"));
    if (fnmatch(chatter, headline, FNM_EXTMATCH) == 0 ||
        (findings->count && fnmatch(echoes, headline, FNM_EXTMATCH) == 0))
        return;
    finding_kind kind = kind_of(report);
    finding *item = finding_create(kind, TOPIC_NONE, "compute-sanitizer says: %s", headline);
    locate(item, report);
    g_autofree char *distance = text_capture(report, "and (is .*)");
    if (distance)
        finding_explain(item, "The access %s.", distance);
    if (distance && kind == KIND_OUT_OF_BOUNDS)
        finding_explain(item, "A freed pointer or a host pointer gets the same report; the "
                              "simulator tells them apart.");
    finding *earlier = earlier_like(findings, item);
    if (earlier) {
        earlier->count++;
        finding_free(item);
    } else {
        finding_list_add(findings, item);
    }
}

void sanitizer_log_read(finding_list *findings, const char *log)
{
    g_autofree char *bare = text_replace(log, margin, "");
    // A report is a headline, and the indented or empty lines under it.
    g_auto(GStrv) reports = text_captures(bare, "(.+(?:\\n++[ =].*)*+)");
    for (char **report = reports; *report; report++)
        add_report(findings, *report);
}
