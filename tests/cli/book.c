/** @file
 *  The program behind `make docs`, on the small course of tests/fixture. It needs no Doxygen. */
#include "cli/support.h"

#define BOOK(...) run_program(in_repository("build/book/book"), WORDS(__VA_ARGS__))

static void enter_course(void)
{
    enter_scratch();
    copy_fixture("course");
    cr_assert_eq(chdir("course"), 0);
    const char *texts[] = {"chapters/02-halves/README.md", "chapters/03-thirds/README.md",
                           "docs/course.md", "docs/symptoms.md", "docs/primer.md"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        put_file(texts[i], "# A title\n");
}

TestSuite(book, .init = enter_course, .fini = leave_scratch);

/** Writes the pages, and gives the text of those whose names end in `suffix`. */
static char *pages_ending(const char *suffix)
{
    folder_remove("out");
    process_result result = BOOK("pages", "out");
    ASSERT_STATUS(result, 0);
    GStrv names = NULL, texts = {0};
    folder_list(&names, "out/pages", suffix);
    for (size_t i = 0; i < strings_count(names); i++)
        STRINGS_ADD(&texts, get_file(path_join("out/pages", names[i])));
    return strings_join(&texts, "");
}

static void expect_refusal(const char *action, const char *cause)
{
    process_result result = BOOK(action, "out");
    ASSERT_STATUS(result, 1);
    EXPECT_HAS(result.errors, cause);
}

Test(book, folds_hints_and_the_solution_and_needs_no_solution)
{
    const char *page = pages_ending("chapter-01-squares.md");
    cr_expect_lt(strstr(page, "<summary>Hint 1"), strstr(page, "Look at the guard."));
    EXPECT_HAS(page, "<summary>Show the fix");
    folder_remove("solutions");
    EXPECT_LACKS(pages_ending("chapter-01-squares.md"), "Show the fix");
}

Test(book, lists_the_real_file_and_not_the_texts_copy)
{
    put_file("docs/real.cu", "int today;\n");
    put_file("docs/extra.md", "# Extra\n<!-- listing: real.cu -->\n```c\nint yesterday;\n```\n");
    EXPECT_HAS(pages_ending(".c"), "int today;");
    EXPECT_LACKS(pages_ending(""), "yesterday");
    EXPECT_HAS(pages_ending("manual.md"), "\\subpage guide-extra");
}

Test(book, keeps_text_as_text)
{
    put_file("docs/extra.md", "# Extra\r\n\r\n<script>a</script> \\include x `\\endhtmlonly<b>`\r\n"
                              "```text\r\n</pre><script>\r\n```\r\n");
    const char *page = pages_ending("guide-extra.md");
    EXPECT_HAS(page, "<code>&#92;endhtmlonly&#60;b&#62;</code>");
    EXPECT_LACKS(page, "\\include x");
    EXPECT_LACKS(pages_ending(""), "<script>");
}

Test(book, refuses_a_link_to_a_missing_file)
{
    put_file("docs/extra.md", "See [this](nowhere.md).");
    expect_refusal("pages", "docs/extra.md: the link to nowhere.md is broken");
}

Test(book, refuses_a_path_that_runs_ahead_of_its_foundations)
{
    json_t *metadata = get_json("chapters/03-thirds/chapter.json");
    json_object_set_new(metadata, "builds_on", json_pack("[s]", "01-squares"));
    put_file("chapters/03-thirds/chapter.json", json_dumps(metadata, 0));
    const char *refused[] = {"course 03", "selection 03 01"};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        put_file("docs/course.md",
                 text_format("\n<!-- contents: %s -->\n<!-- end of contents -->\n", refused[i]));
        expect_refusal("pages", "03-thirds without 01-squares before it");
    }
    put_file("docs/course.md", "\n<!-- contents: selection 03 -->\n<!-- end of contents -->\n");
    EXPECT_HAS(pages_ending("guide-course.md"), "chapter-01-squares.html");
}

Test(book, finds_broken_links_and_loads_from_elsewhere)
{
    put_file("out/a.html", "<a href=\"b.html#here\"></a><a href=\"https://example.org/\"></a>");
    put_file("out/b.html", "<a id=\"here\"></a>");
    process_result sound = BOOK("links", "out");
    ASSERT_STATUS(sound, 0);
    put_file("out/b.html", "<a href=\"c.html\"></a><img src=\"https://example.org/x.png\">");
    expect_refusal("links", "a.html links to b.html#here");
    expect_refusal("links", "b.html links to c.html");
    expect_refusal("links", "b.html loads https://example.org/x.png");
}

Test(book, reads_markdown_as_github_does)
{
    put_file(
        "docs/extra.md",
        "\xEF\xBB\xBFThe title\n===\n\n3. _one_ [two][primer]\n   ~~~c\n   int nested;\n   ~~~\n\n"
        "a | b\n-:|:-:\n`x\\|y` | https://example.org.\n\n## Größe\n## Größe\n\n"
        "```text\n<!-- contents: nothing -->\n```\n\n[primer]: primer.md\n");
    const char *page = pages_ending("guide-extra.md");
    EXPECT_HAS(page, "# The title {#guide-extra}");
    EXPECT_HAS(page,
               "<ol start=\"3\"><li>\\htmlonly <em>one</em> <a href=\"guide-primer.html\">two");
    EXPECT_HAS(page, "| --: | :-: |\n| \\htmlonly <code>x&#124;y</code>");
    EXPECT_HAS(page, "example.org</a>.");
    EXPECT_HAS(page, "\\section guide-extra-größe-1 Größe");
    EXPECT_HAS(pages_ending(".c"), "int nested;");
    EXPECT_HAS(pages_ending(".html"), "contents: nothing");
}

Test(book, has_the_courses_own_parts)
{
    json_t *metadata = get_json("chapters/03-thirds/chapter.json");
    json_object_set_new(metadata, "part", json_string("Week 9"));
    put_file("chapters/03-thirds/chapter.json", json_dumps(metadata, 0));
    put_file("chapters/parts.json", "{\"Week 9\": \"What is left over.\"}");
    put_file("docs/course.md", "<!-- contents: chapters -->\n<!-- end of contents -->\n");
    const char *page = pages_ending("part-week-9.md");
    EXPECT_HAS(page, "What is left over.");
    EXPECT_HAS(page, "\\subpage chapter-03-thirds");
    EXPECT_HAS(pages_ending("guide-course.md"), "guide-course-week-9 Week 9");
}
