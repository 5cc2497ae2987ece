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

/** One report: a headline, and the indented lines under it. */
typedef struct report {
    char *const *lines;
    size_t count;
} report;

static const char *line_with(report self, const char *text)
{
    for (size_t i = 0; i < self.count; i++)
        if (strstr(self.lines[i], text))
            return self.lines[i] + strspn(self.lines[i], " ");
    return NULL;
}

static finding_kind kind_of(report self)
{
    if (g_str_has_prefix(self.lines[0], "Warp assert") || line_with(self, "cudaErrorAssert"))
        return KIND_ASSERT;
    if (g_str_has_prefix(self.lines[0], "Program hit"))
        return KIND_API_ERROR;
    if (g_str_has_prefix(self.lines[0], "Error: process didn't"))
        return KIND_CRASH;
    if (g_str_has_prefix(self.lines[0], "Error") || g_str_has_prefix(self.lines[0], "Internal"))
        return KIND_UNSUPPORTED;
    return line_with(self, "isaligned") ? KIND_MISALIGNED : KIND_OUT_OF_BOUNDS;
}

/** Takes the first frame that ends in " in FILE:LINE". */
static void locate(finding *item, report self)
{
    const char *thread = line_with(self, "by thread");
    for (size_t i = 1; i < self.count && item->location_count == 0; i++) {
        if (fnmatch("* in *:+([0-9])", self.lines[i], FNM_EXTMATCH) != 0)
            continue;
        const char *start = strstr(self.lines[i], " in ") + strlen(" in ");
        const char *colon = strrchr(start, ':');
        g_autofree char *file = g_strndup(start, (size_t)(colon - start));
        finding_at(item, file, (unsigned)strtoul(colon + 1, NULL, 10), "%s", thread ? thread : "");
    }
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

static void add_report(finding_list *findings, report self)
{
    if (fnmatch(chatter, self.lines[0], FNM_EXTMATCH) == 0 ||
        (findings->count && fnmatch(echoes, self.lines[0], FNM_EXTMATCH) == 0))
        return;
    finding_kind kind = kind_of(self);
    finding *item = finding_create(kind, TOPIC_NONE, "compute-sanitizer says: %s", self.lines[0]);
    locate(item, self);
    const char *distance = line_with(self, "and is ");
    if (distance)
        finding_explain(item, "The access%s.", strstr(distance, " is "));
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
    g_auto(GStrv) lines = text_captures(bare, "(.+)");
    for (size_t first = 0, end = 0; lines[first]; first = end) {
        for (end = first + 1; lines[end] && strchr(" =", lines[end][0]);)
            end++;
        add_report(findings, (report){lines + first, end - first});
    }
}
