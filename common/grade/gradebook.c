#include "grade/gradebook.h"

#include "grade/mark.h"

#include <stdlib.h>
#include <string.h>

static json_int_t number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void write_csv_text(FILE *out, const char *text)
{
    // Some locales split cells at a semicolon, after which a formula could start.
    bool quoted = text[strcspn(text, ",;\"\n")] != '\0';
    char first = text[strspn(text, " \n")];
    if (quoted)
        fputc('"', out);
    if (first && strchr("=+-@", first))
        fputc('\'', out);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', out);
        fputc(*text, out);
    }
    if (quoted)
        fputc('"', out);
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
    GStrv lines = NULL;
    const json_t *tests = json_object_get(mark, "failed_tests");
    for (size_t i = 0; i < json_array_size(tests); i++)
        strings_format(&lines, "%s: %s", json_text(json_array_get(tests, i), "name"),
                       json_text(json_array_get(tests, i), "message"));
    if (strings_count(lines) == 0)
        STRINGS_ADD(&lines,
                    mark_outcome_of(mark) == MARK_PASSED ? "Every test passed." : mark_reason(mark),
                    json_text(mark, "compiler_output"));
    char *text = strings_join(&lines, "\n\n");
    json_t *string = json_string(text);
    free(text);
    strings_clear(&lines);
    return string;
}

static void write_gradescope_row(FILE *out, json_t *row, bool is_first)
{
    (void)is_first;
    json_t *tests = json_array();
    const char *id;
    json_t *mark;
    json_object_foreach (json_object_get(row, "chapters"), id, mark)
        json_array_append_new(tests, json_pack("{s:s, s:I, s:i, s:o, s:s}", "name", id, "score",
                                               number_at(mark, "score"), "max_score", 1, "output",
                                               feedback(mark), "visibility", "visible"));
    json_t *results = json_pack("{s:I, s:s*, s:o}", "score", number_at(row, "score"), "output",
                                json_text(row, "problem"), "tests", tests);
    json_dumpf(results, out, JSON_INDENT(2));
    json_decref(results);
}

const gradebook_format gradebook_formats[GRADEBOOK_FORMATS] = {
    [GRADEBOOK_CSV] = {"csv", write_csv_row, ""},
    [GRADEBOOK_JSON] = {"json", write_json_row, "\n]}\n"},
    [GRADEBOOK_GRADESCOPE] = {"gradescope", write_gradescope_row, "\n"},
};
