#include "grade/gradebook.h"

#include "base/text.h"
#include "grade/mark.h"

static json_int_t number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void write_csv_text(FILE *out, const char *text)
{
    // Some locales split cells at a semicolon, after which a formula could start.
    const char *quote = strpbrk(text, ",;\"\n") ? "\"" : "";
    char first = text[strspn(text, " \n")];
    g_autofree char *doubled = text_replace(text, "\"", "\"\"");
    fprintf(out, "%s%s%s%s", quote, first && strchr("=+-@", first) ? "'" : "", doubled, quote);
}

static void write_csv_row(FILE *out, json_t *row, bool is_first)
{
    json_t *marks = json_object_get(row, "chapters");
    const char *id;
    json_t *mark;
    if (is_first) {
        fputs("submission,score,max_score", out);
        json_object_foreach (marks, id, mark)
            fprintf(out, ",%s", id);
        fputc('\n', out);
    }
    write_csv_text(out, json_text(row, "submission"));
    fprintf(out, ",%lld,%lld", number_at(row, "score"), number_at(row, "max_score"));
    json_object_foreach (marks, id, mark)
        fprintf(out, ",%lld", number_at(mark, "score"));
    fputc('\n', out);
}

static void write_json_row(FILE *out, json_t *row, bool is_first)
{
    fputs(is_first ? "{\"version\": 1, \"submissions\": [\n" : ",\n", out);
    json_dumpf(row, out, JSON_INDENT(2));
}

/** What the student reads under a chapter's score. */
static json_t *feedback(const json_t *mark)
{
    g_auto(GStrv) lines = NULL;
    size_t i;
    const json_t *test;
    json_array_foreach (json_object_get(mark, "failed_tests"), i, test)
        strings_format(&lines, "%s: %s", json_text(test, "name"), json_text(test, "message"));
    if (!lines)
        STRINGS_ADD(&lines,
                    mark_outcome_of(mark) == MARK_PASSED ? "Every test passed." : mark_reason(mark),
                    json_text(mark, "compiler_output"));
    g_autofree char *text = g_strjoinv("\n\n", lines);
    return json_string(text);
}

static void write_gradescope_row(FILE *out, json_t *row, UNUSED bool is_first)
{
    json_t *tests = json_array();
    const char *id;
    json_t *mark;
    json_object_foreach (json_object_get(row, "chapters"), id, mark)
        json_array_append_new(tests, json_pack("{s:s, s:I, s:i, s:o, s:s}", "name", id, "score",
                                               number_at(mark, "score"), "max_score", 1, "output",
                                               feedback(mark), "visibility", "visible"));
    g_autoptr(json_t) results = json_pack("{s:I, s:s*, s:o}", "score", number_at(row, "score"),
                                          "output", json_text(row, "problem"), "tests", tests);
    json_dumpf(results, out, JSON_INDENT(2));
}

const gradebook_format gradebook_formats[GRADEBOOK_FORMATS] = {
    [GRADEBOOK_CSV] = {"csv", write_csv_row, ""},
    [GRADEBOOK_JSON] = {"json", write_json_row, "\n]}\n"},
    [GRADEBOOK_GRADESCOPE] = {"gradescope", write_gradescope_row, "\n"},
};
