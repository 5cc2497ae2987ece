#include "base/prose.h"
#include "base/text.h"
#include "render/finding_print.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[] = "/tmp/pitfalls finding XXXXXX";
static char *path;

static void make_folder(void)
{
    cr_assert_not_null(mkdtemp(folder));
    path = text_format("%s/smooth.cu", folder);
}

static void remove_folder(void)
{
    unlink(path);
    rmdir(folder);
    free(path);
}

TestSuite(finding, .init = make_folder, .fini = remove_folder);

static void write_file(const char *text)
{
    FILE *out = fopen(path, "w");
    cr_assert_not_null(out);
    fputs(text, out);
    fclose(out);
}

/** Checks how a finding prints, and frees it. */
static void expect_text(finding *item, finding_style style, const char *expected)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    finding_print(out, item, style);
    fclose(out);
    cr_expect_str_eq(text, expected);
    free(text);
    finding_free(item);
}

static finding *race(void)
{
    finding *item = finding_create(KIND_RACE, TOPIC_WARP, "race on shared array `%s`", "tile");
    finding_location write = {path,
                              1,
                              .launch = 2,
                              .block = {true, 1, {0}, 0},
                              .thread = {true, 1, {33}, 33},
                              .action = ACTION_WRITE,
                              .array = "tile",
                              .element = {true, 1, {33}, 33},
                              .offset = 132};
    finding_locate(item, write, NULL);
    finding_at(item, path, 2, "thread 32 of block 0 reads tile[33]");
    finding_explain(item, "No __syncthreads() comes between them.");
    finding_counts(item, "accesses");
    item->count = 1021;
    item->chapter = text_format("05-shared-race");
    return item;
}

#define RACE_TEXT                                            \
    "error: race on shared array `tile`\n"                   \
    "  smooth.cu:1   tile[t] = in[i];\n"                     \
    "                thread 33 of block 0 writes tile[33]\n" \
    "  smooth.cu:2   out[i] = tile[t + 1];\n"                \
    "                thread 32 of block 0 reads tile[33]\n"  \
    "  No __syncthreads() comes between them. 1,020 more accesses do the same.\n"

Test(finding, quotes_lines_and_points_to_the_chapter_or_the_hint)
{
    write_file("    tile[t] = in[i];\n\tout[i] = tile[t + 1];");
    expect_text(race(), (finding_style){0},
                RACE_TEXT "  Chapter 05, shared-race, explains this.\n");
    expect_text(race(), (finding_style){.in_workspace = true},
                RACE_TEXT "  Stuck? Run `pitfalls hint`.\n");
}

Test(finding, crlf_and_a_byte_order_mark_change_nothing)
{
    write_file("\xEF\xBB\xBFtile[t] = in[i]; \r\nout[i] = tile[t + 1];\r\n");
    expect_text(race(), (finding_style){0},
                RACE_TEXT "  Chapter 05, shared-race, explains this.\n");
}

Test(finding, control_and_stray_bytes_are_replaced)
{
    write_file("x; // caf\xE9 \033[2J \xC2\x9B \xF4\x90\x80\x80 na\xC3\xAFve\n");
    finding *item = finding_create(KIND_LEAK, TOPIC_NONE, "bell\a");
    finding_at(item, path, 1, "%s", "");
    expect_text(item, (finding_style){0},
                "note: bell\uFFFD\n  smooth.cu:1   x; // caf\uFFFD \uFFFD[2J \uFFFD \uFFFD "
                "na\u00EFve\n");
}

Test(finding, a_missing_source_leaves_the_detail)
{
    finding *item = finding_create(KIND_LIMIT, TOPIC_NONE, "too long");
    finding_at(item, path, 7, "thread 0 is here");
    finding_at(item, path, 7, "so is thread 1");
    item->count = 2;
    expect_text(item, (finding_style){0},
                "cannot judge: too long\n  smooth.cu:7   thread 0 is here\n"
                "                so is thread 1\n  It happens once more.\n");
}

Test(finding, survives_json_whatever_its_bytes)
{
    write_file("tile[t] = in[i];\nout[i] = tile[t + 1];\n");
    finding *item = race();
    json_t *object = finding_to_json(item);
    expect_text(finding_from_json(object), (finding_style){0},
                RACE_TEXT "  Chapter 05, shared-race, explains this.\n");
    json_decref(object);

    item->severity = FINDING_UNJUDGED;
    item->message[0] = '\xE9';
    object = finding_to_json(item);
    finding *copy = finding_from_json(object);
    cr_expect_str_eq(json_string_value(json_object_get(object, "severity")), "note");
    cr_expect_eq(copy->severity, FINDING_UNJUDGED);
    cr_expect_str_eq(copy->message, "\uFFFDace on shared array `tile`");
    json_decref(object);
    finding_free(copy);
    finding_free(item);
}

Test(finding, json_has_the_fields_and_reads_without_them)
{
    finding *item = race();
    json_t *object = finding_to_json(item);
    json_t *at = json_array_get(json_object_get(object, "locations"), 0);
    json_t *wanted =
        json_pack("{ss si ss si s{s[i]si} s{s[i]si} ss ss s{s[i]si} si}", "file", path, "line", 1,
                  "detail", "thread 33 of block 0 writes tile[33]", "launch", 2, "block", "index",
                  0, "flat", 0, "thread", "index", 33, "flat", 33, "action", "write", "array",
                  "tile", "element", "index", 33, "flat", 33, "offset", 132);
    cr_expect(json_equal(at, wanted));
    finding *copy = finding_from_json(object);
    json_t *again = finding_to_json(copy);
    cr_expect(json_equal(object, again));

    json_object_del(at, "thread");
    finding *older = finding_from_json(object);
    cr_expect_not(older->locations[0].thread.is_known);
    cr_expect_str_eq(older->locations[0].detail, item->locations[0].detail);
    finding_free(older);
    finding_free(copy);
    finding_free(item);
    json_decref(again);
    json_decref(wanted);
    json_decref(object);
}

Test(finding, a_later_line_replaces_an_earlier_and_a_torn_one_is_skipped)
{
    write_file("{\"id\":1,\"kind\":\"race\",\"severity\":\"error\",\"message\":\"a\"}\n"
               "{\"id\":2,\"kind\":\"leak\",\"severity\":\"note\",\"message\":\"b\"}\n"
               "{\"id\":1,\"kind\":\"race\",\"severity\":\"error\",\"message\":\"a\",\"count\":9}\n"
               "[1]\n{\"id\":3,\"kind\":\"ra");
    finding_list list = {0};
    finding_list_read(&list, path);
    cr_assert_eq(list.count, 2);
    cr_expect_eq(list.items[0]->count, 9);
    finding_list_read(&list, path);
    cr_expect_eq(finding_list_count(&list, FINDING_ERROR), 2, "ids belong to one file");
    finding_list_clear(&list);
}

Test(prose, wraps_between_words_and_keeps_paragraphs)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    prose_wrap(out, "one two three\n\nunbreakable_word x", "> ", 9);
    fclose(out);
    cr_expect_str_eq(text, "> one two\n> three\n\n> unbreakable_word\n> x\n");
    free(text);
    cr_expect_str_eq(prose_count(999).text, "999");
    cr_expect_str_eq(prose_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
}
