/** @file
 *  What the commands say of a course's metadata, and that the course opens nonetheless. */
#include "cli/support.h"

static const char metadata[] = "course/chapters/01-squares/chapter.json";

static void enter_course(void)
{
    enter_scratch();
    copy_fixture("course");
    PITFALLS("init", ".");
}

TestSuite(metadata, .init = enter_course, .fini = leave_scratch);

static void edit(const char *old, const char *replacement)
{
    cr_assert(strstr(get_file(metadata), old), "there is no %s", old);
    put_file(metadata, text_replace(get_file(metadata), old, replacement));
}

static size_t count_lines(const char *text)
{
    return *text ? g_strv_length(g_strsplit(text, "\n", 0)) - 1 : 0;
}

Test(metadata, each_slip_is_named_with_its_file_and_the_course_still_opens)
{
    static const char *const slips[][3] = {
        {"\"keywords\"", "\"keyword\"", "key 'keyword'; the nearest known key is 'keywords'"},
        {"\"lines\"", "\"Line\"",
         "'bug.finding.Line'; the nearest known key is 'bug.finding.lines'"},
        {"\"cause\"", "\"cuase\"", "'answer.cuase'; the nearest known key is 'answer.cause'"},
        {"[{", "[{\"uri\": \"x\", ", "'reports[0].uri'; the nearest known key is 'reports[0].url'"},
        {"busy_threads", "busy_thread", "nearest known key is 'device_work.busy_threads'"},
        {": 32", ": \"32\"", "'device_work.busy_threads' must be a whole number, not a string"},
        {": 32", ": 0", "'device_work.busy_threads' must be at least 1"},
        {"[\"off by one\"]", "\"off by one\"", "'keywords' must be a list, not a string"},
        {"\"Use <.\"", "3", "'hints[2]' must be a string, not a whole number"},
        {"\"Use <.\"", "\"\"", "'hints[2]' is empty"},
        {": \"device_work\"", ": null", "'wrong.on_the_host.cu' must be a string, not null"},
        {"[{", "[\"a post\", {", "'reports[0]' must be an object, not a string"},
        {"[\"out-of-bounds\"]", "[\"race/wrap\"]", "finding race/wrap; the nearest is race/warp"},
        {": \"out-of-bounds\"", ": \"races\"", "bug.finding.kind: there is no finding races"},
        {"\"builds_on\": []", "\"builds_on\": [\"03-thirds\"]", "03-thirds is no earlier chapter"},
    };
    const char *sound = get_file(metadata), *listing = PITFALLS("list").output;
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++) {
        put_file(metadata, sound);
        edit(slips[i][0], slips[i][1]);
        process_result listed = PITFALLS("list");
        ASSERT_STATUS(listed, 0);
        cr_expect_str_eq(listed.output, listing);
        EXPECT_HAS(listed.errors, "01-squares/chapter.json: ");
        EXPECT_HAS(listed.errors, slips[i][2]);
        cr_expect_eq(count_lines(listed.errors), 1, "%s", listed.errors);
    }
}

Test(metadata, a_finding_has_one_teacher)
{
    edit("[\"out-of-bounds\"]", "[\"race\"]");
    process_result listed = PITFALLS("list");
    EXPECT_HAS(listed.errors, "03-thirds/chapter.json: teaches: 01-squares has race already");
}

Test(metadata, a_student_hears_little_and_only_of_the_chapter_at_hand)
{
    edit("\"title\": \"One", "\"a\":1, \"b\":1, \"c\":1, \"d\":1, \"e\":1, \"f\":1, \"g\":1, "
                             "\"title\": \"One");
    cr_expect_eq(count_lines(PITFALLS("list").errors), 6);
    process_result hint = PITFALLS("hint", "1");
    ASSERT_STATUS(hint, 0);
    cr_expect_eq(count_lines(hint.errors), 2);
    EXPECT_HAS(hint.errors, "6 more in the course's files, which `pitfalls doctor` lists");
    cr_expect_str_empty(PITFALLS("hint", "2").errors);

    process_result all = PITFALLS("doctor");
    ASSERT_STATUS(all, 0);
    EXPECT_HAS(all.errors, "unknown key 'g'");
    EXPECT_HAS(all.errors, "02-halves/chapter.json: a complete chapter also has builds_on, errors");
}

Test(metadata, a_chapter_without_a_needed_key_is_refused_with_the_likely_slip)
{
    edit("\"summary\"", "\"sumary\"");
    process_result listed = PITFALLS("list");
    ASSERT_STATUS(listed, 2);
    EXPECT_HAS(listed.errors, "01-squares/chapter.json: a chapter needs the key 'summary'");
    EXPECT_HAS(listed.errors, "unknown key 'sumary'");
}

Test(metadata, a_course_chooses_its_parts_and_may_list_them)
{
    edit("Foundations", "Week 1");
    process_result listed = PITFALLS("list");
    EXPECT_HAS(listed.output, "Week 1 (0 of 1)\n> 01-squares");
    cr_expect_str_empty(listed.errors);

    edit("Week 1", "foundations ");
    listed = PITFALLS("list");
    EXPECT_HAS(listed.errors, "its part is 'Foundations', but 01-squares has 'foundations '");
    edit("foundations ", "Week 1");

    put_file("course/chapters/parts.json",
             "\xEF\xBB\xBF{\"Week I\": \"Begin.\", \"Foundations\": \"\", \"Launching\": \"\"}");
    listed = PITFALLS("list");
    ASSERT_STATUS(listed, 0);
    EXPECT_HAS(listed.errors, "no part 'Week 1'; the nearest is 'Week I'");

    put_file("course/chapters/parts.json", "[\"Week 1\"]");
    listed = PITFALLS("list");
    ASSERT_STATUS(listed, 2);
    EXPECT_HAS(listed.errors, "parts.json must be like");
}

Test(metadata, a_byte_order_mark_and_crlf_change_nothing)
{
    const char *listing = PITFALLS("list").output;
    put_file(metadata,
             text_format("\xEF\xBB\xBF%s", text_replace(get_file(metadata), "\n", "\r\n")));
    process_result listed = PITFALLS("list");
    cr_expect_str_eq(listed.output, listing);
    cr_expect_str_empty(listed.errors);
}

Test(metadata, the_workbook_has_no_slip)
{
    unsetenv("PITFALLS_DATA");
    cr_expect_str_empty(PITFALLS("list").errors);
}
