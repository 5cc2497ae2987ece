#include "answer/answer.h"

#include "base/prose.h"
#include "base/source.h"
#include "base/text.h"
#include "os/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PROBLEMS = 4, MAX_ALIKE = 2, MAX_QUOTED_LINES = 12, MAX_QUOTED_BYTES = 1200 };

/** Findings that share an explanation. */
typedef struct problem {
    const json_t *advice;   /**< Its cause, fix, code and check; NULL if nothing is known. */
    const chapter *teacher; /**< May be NULL. */
    const finding *findings[MAX_ALIKE];
    size_t count; /**< How many there were, kept or not. */
} problem;

json_t *answer_remedies(const installation *home, failure *why)
{
    char *path = path_join(home->tables, "remedies.json");
    json_error_t error;
    json_t *remedies = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    if (!remedies)
        fail(why, STATUS_UNJUDGED, "%s: %s", path, error.text);
    free(path);
    return remedies;
}

static void write_section(reply *to, const char *heading, const char *text)
{
    if (!text)
        return;
    reply_heading(to, heading);
    reply_paragraph(to, "%s", text);
}

static void write_advice(reply *to, const json_t *advice)
{
    const char *fix = json_text(advice, "fix");
    write_section(to, "Why", json_text(advice, "cause"));
    if (advice)
        write_section(to, "The smallest fix",
                      fix ? fix : "This copy of the workbook is a handout, and holds no fixes.");
    if (json_text(advice, "code"))
        reply_code(to, "cpp", json_text(advice, "code"));
    write_section(to, "How to check it", json_text(advice, "check"));
}

static void write_source(reply *to, const char *label, const json_t *source)
{
    if (!json_text(source, "title"))
        return;
    char *title = text_format("%s: %s", label, json_text(source, "title"));
    reply_source(to, title, json_text(source, "url"));
    free(title);
}

/** Its reports and rule are cited only when the advice was the chapter's own. */
static void write_reference(reply *to, const chapter *lesson, bool is_same_bug)
{
    reply_heading(to, "Reference");
    reply_paragraph(to, "Pitfalls, a CUDA workbook, chapter %s, \"%s\"%s.", lesson->id,
                    lesson->title, is_same_bug ? "" : ", works through a bug of this kind");
    write_source(to, is_same_bug ? "The rule" : "Its rule",
                 json_object_get(lesson->metadata, "rule"));
    const json_t *reports = json_object_get(lesson->metadata, "reports");
    for (size_t i = 0; is_same_bug && i < json_array_size(reports); i++)
        write_source(to, "Reported", json_array_get(reports, i));
}

void answer_chapter(reply *to, const chapter *lesson)
{
    const json_t *advice = json_object_get(lesson->metadata, "answer");
    const char *symptom = json_text(advice, "symptom");
    write_section(to, "What is happening", symptom ? symptom : lesson->summary);
    write_advice(to, advice);
    write_reference(to, lesson, true);
}

static void write_location(reply *to, const finding_location *at)
{
    char *place = source_place(at->file, at->line);
    char *quote = source_quote(at->file, at->line);
    bool has_detail = at->detail && *at->detail;
    reply_paragraph(to, "At %s%s%s%c", place, has_detail ? ", " : "", has_detail ? at->detail : "",
                    *quote ? ':' : '.');
    if (*quote)
        reply_code(to, "cpp", quote);
    free(quote);
    free(place);
}

static void write_finding(reply *to, const finding *item)
{
    static const char *const labels[] = {
        [FINDING_ERROR] = "Error", [FINDING_NOTE] = "Note", [FINDING_UNJUDGED] = "Not judged"};
    char *often = item->count > 1 ? text_format(" (%s %s)", prose_count(item->count).text,
                                                item->counted ? item->counted : "times")
                                  : NULL;
    reply_paragraph(to, "%s: %s%s.", labels[item->severity], item->message, often ? often : "");
    free(often);
    for (size_t i = 0; i < item->location_count; i++)
        write_location(to, &item->locations[i]);
    if (item->explanation)
        reply_paragraph(to, "%s", item->explanation);
}

static const json_t *advice_for(const finding *item, const chapter *teacher, const json_t *remedies)
{
    char *exact = text_format("%s/%s", item->kind, item->topic ? item->topic : "");
    const json_t *advice = json_object_get(remedies, exact);
    if (!advice)
        advice = json_object_get(remedies, item->kind);
    free(exact);
    return advice || !teacher ? advice : json_object_get(teacher->metadata, "answer");
}

/** Whether a finding may be what the asker came about, and so gets all five parts. */
static bool may_be_the_cause(const finding *item, const diagnosis *result)
{
    static const char *const telling_notes[] = {"unread-write", "lost-output", "unwritten-tail",
                                                "uncoalesced", "bank-conflict"};
    bool has_no_error = result->verdict == VERDICT_CLEAN || result->verdict == VERDICT_FAILED;
    for (size_t i = 0; has_no_error && i < COUNT_OF(telling_notes); i++)
        if (strcmp(item->kind, telling_notes[i]) == 0)
            return true;
    return item->severity == FINDING_ERROR;
}

/** Groups those findings, in the order of the run. */
static problem *gather(const diagnosis *result, const catalogue *chapters, const json_t *remedies,
                       size_t *count)
{
    problem *problems = NULL;
    *count = 0;
    for (size_t i = 0; i < result->findings.count; i++) {
        const finding *item = result->findings.items[i];
        if (!may_be_the_cause(item, result))
            continue;
        const chapter *teacher = catalogue_teacher(chapters, item);
        const json_t *advice = advice_for(item, teacher, remedies);
        size_t at = 0;
        while (at < *count && problems[at].advice != advice)
            at++;
        if (at == *count)
            APPEND(problems, *count, (problem){.advice = advice, .teacher = teacher});
        if (problems[at].count < MAX_ALIKE)
            problems[at].findings[problems[at].count] = item;
        problems[at].count++;
    }
    return problems;
}

static void write_problem(reply *to, const problem *self, size_t index, size_t count)
{
    char *heading = count > 1 ? text_format("What is happening (%zu of %zu)", index + 1, count)
                              : g_strdup("What is happening");
    reply_heading(to, heading);
    free(heading);
    for (size_t i = 0; i < self->count && i < MAX_ALIKE; i++)
        write_finding(to, self->findings[i]);
    if (self->count > MAX_ALIKE)
        reply_paragraph(to, "The run has %zu more of this kind.", self->count - MAX_ALIKE);
    write_advice(to, self->advice);
    if (self->teacher)
        write_reference(to, self->teacher,
                        self->advice == json_object_get(self->teacher->metadata, "answer"));
}

static void write_problems(reply *to, const diagnosis *result, const catalogue *chapters,
                           const json_t *remedies)
{
    size_t count;
    problem *problems = gather(result, chapters, remedies, &count);
    for (size_t i = 0; i < count && i < MAX_PROBLEMS; i++)
        write_problem(to, &problems[i], i, count);
    if (count > MAX_PROBLEMS)
        reply_paragraph(to, "Mend these first. `pitfalls diagnose` lists the rest.");
    free(problems);
}

static void write_in_brief(reply *to, const diagnosis *result, finding_severity severity,
                           const char *heading)
{
    size_t written = 0;
    for (size_t i = 0; i < result->findings.count; i++) {
        const finding *item = result->findings.items[i];
        if (item->severity != severity || may_be_the_cause(item, result))
            continue;
        if (written == 0)
            reply_heading(to, heading);
        if (written++ < MAX_PROBLEMS)
            write_finding(to, item);
    }
    if (written > MAX_PROBLEMS)
        reply_paragraph(to, "`pitfalls diagnose` lists %zu more.", written - MAX_PROBLEMS);
}

/** Quotes the first lines of what a compiler or the program printed. */
static void write_excerpt(reply *to, const char *introduction, const char *text)
{
    size_t length = 0;
    for (int line = 0; line < MAX_QUOTED_LINES && text[length]; line++)
        length += 1 + strcspn(text + length + 1, "\n");
    length = length < MAX_QUOTED_BYTES ? length : MAX_QUOTED_BYTES;
    bool is_cut = text[length + strspn(text + length, " \n")] != '\0';
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    if (length == 0)
        return;
    char *excerpt = text_format("%.*s%s", (int)length, text, is_cut ? "\n..." : "");
    reply_paragraph(to, "%s", introduction);
    reply_code(to, "text", excerpt);
    free(excerpt);
}

static void write_no_error(reply *to, const diagnosis *result)
{
    reply_heading(to, "What was checked");
    reply_paragraph(
        to, "The simulator checked this run for accesses that are out of bounds or misaligned, use "
            "of freed or uninitialised memory, races between threads and between streams, "
            "divergent barriers, wrong warp masks, host and device pointers on the wrong side, "
            "failed CUDA calls, failed assertions and hangs.");
    if (result->run.ending == PROCESS_SIGNALLED)
        reply_paragraph(to, "The program crashed: %s.", strsignal(result->run.code));
    else
        reply_paragraph(to, "The program exited with status %d.", result->run.code);
    write_excerpt(to, "It printed:", result->run.output);
    write_excerpt(to, "On standard error it printed:", result->run.errors);
    reply_paragraph(to, "That covers this input only, and says nothing of whether the program "
                        "computes what you meant it to. If something is still wrong, please post "
                        "the smallest input that shows it, with what you expected and what came.");
}

static const char *opening(const diagnosis *result)
{
    switch (result->verdict) {
    case VERDICT_FINDINGS:
        return "and it found what follows";
    case VERDICT_UNJUDGED:
        return "but it could not judge the program, so I cannot name a cause";
    case VERDICT_COMPILE_ERROR:
        return "but the program does not compile, so nothing was checked";
    default:
        for (size_t i = 0; i < result->findings.count; i++)
            if (may_be_the_cause(result->findings.items[i], result))
                return "and it found no errors. What follows is advice, and may not be the cause";
        return "and it found no errors, so I cannot name a cause";
    }
}

void answer_program(reply *to, const diagnosis *result, const catalogue *chapters,
                    const json_t *remedies)
{
    reply_paragraph(to, "I gave your program to the checking CUDA simulator of Pitfalls, %s.",
                    opening(result));
    write_problems(to, result, chapters, remedies);
    if (result->verdict == VERDICT_COMPILE_ERROR)
        write_excerpt(to, "The build says:", result->build_messages);
    if (result->verdict == VERDICT_CLEAN || result->verdict == VERDICT_FAILED)
        write_no_error(to, result);
    write_in_brief(to, result, FINDING_UNJUDGED, "Where the check stopped");
    write_in_brief(to, result, FINDING_NOTE, "Also worth a look");
}
