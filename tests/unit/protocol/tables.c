#include "base/text.h"
#include "protocol/counts.h"
#include "protocol/kinds.h"

#include <criterion/criterion.h>
#include <glib.h>

Test(tables, every_name_reads_back)
{
    finding_type type;
    for (finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
        cr_assert(finding_type_parse(kind_table[kind].name, &type));
        cr_expect(type.kind == kind && type.topic == TOPIC_NONE);
    }
    for (const topic_info *row = topic_table; row->name; row++) {
        g_autofree char *name = finding_type_name(row->type);
        cr_assert(finding_type_parse(name, &type), "%s", name);
        cr_expect(type.kind == row->type.kind && type.topic == row->type.topic, "%s", name);
    }
    cr_expect_str_eq(probe_count_named("sectors")->name, "sectors");
}

Test(tables, other_names_are_refused)
{
    static const char *const names[] = {"",          "rac",       "races", "race/",
                                        "race/null", "leak/host", "/warp", "race/warp/"};
    finding_type type;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_expect_not(finding_type_parse(names[i], &type), "%s", names[i]);
    cr_expect_null(probe_count_named("sector"));
}

/** Expects a table with exactly these rows, and frees them. */
static void expect_table(GString *rows)
{
    g_autofree char *page = NULL;
    cr_assert(g_file_get_contents("docs/findings.md", &page, NULL, NULL));
    g_autofree char *table = g_strconcat("--- |\n", rows->str, "\n", NULL);
    cr_expect(strstr(page, table), "docs/findings.md should have these rows:\n%s", rows->str);
    g_string_free(rows, true);
}

Test(tables, the_manual_has_the_same_rows)
{
    for (finding_severity severity = FINDING_ERROR; severity <= FINDING_UNJUDGED; severity++) {
        GString *kinds = g_string_new(NULL);
        for (const kind_info *row = kind_table; row < kind_table + FINDING_KINDS; row++)
            if (row->severity == severity)
                g_string_append_printf(kinds, "| `%s` | %s |\n", row->name, row->meaning);
        expect_table(kinds);
    }
    GString *topics = g_string_new(NULL);
    for (const topic_info *row = topic_table; row->name; row++)
        g_string_append_printf(topics, "| `%s/%s` | %s |\n", kind_table[row->type.kind].name,
                               row->name, row->meaning);
    expect_table(topics);
    GString *counts = g_string_new(NULL);
    for (size_t i = 0; i < PROBE_COUNT_TOTAL; i++)
        g_string_append_printf(counts, "| `%s` | %s |\n", probe_count_table[i].name,
                               probe_count_table[i].meaning);
    expect_table(counts);
}
