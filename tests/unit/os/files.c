/** @file
 *  JSON files, scratch folders, and paths that have moved. */
#include "os/files.h"
#include "base/moves.h"

#include <criterion/criterion.h>

static json_t *read_json(const char *text, failure *why)
{
    g_auto(scratch_folder) folder = folder_make_scratch(NULL, why);
    g_autofree char *path = path_join(folder, "a.json");
    cr_assert(file_write_text(path, text, why));
    return file_read_json(path, why);
}

Test(files, a_byte_order_mark_changes_nothing)
{
    cr_expect_str_eq(json_text(read_json("\xef\xbb\xbf{\"a\":\r\n\"b\"}", NULL), "a"), "b");
}

Test(files, an_error_in_json_is_named_with_its_line)
{
    failure why = {0};
    cr_assert_null(read_json("\xef\xbb\xbf{\n\"a\": 1,\n\"a\": 2}", &why));
    cr_expect(strstr(why.message, "a.json:3: duplicate"), "%s", why.message);
}

Test(files, a_full_disk_is_the_machines_fault_and_a_wrong_path_the_users)
{
    failure full = {0};
    failure wrong = {0};
    cr_assert_not(file_write_text("/dev/full", "a", &full));
    cr_assert_not(file_write_text("/no/such/folder", "a", &wrong));
    cr_expect(full.status == STATUS_UNJUDGED && wrong.status == STATUS_USAGE);
    cr_expect_str_eq(wrong.message, "cannot write /no/such/folder: No such file or directory");
}

Test(files, a_scratch_folder_goes_with_its_scope)
{
    char *inner = NULL;
    {
        g_auto(scratch_folder) folder = folder_make_scratch(NULL, NULL);
        inner = path_join(folder, "inner");
        cr_assert(folder_make(inner, NULL));
    }
    cr_expect_not(folder_exists(path_folder(inner)));
}

Test(files, a_path_moves_once_with_its_innermost_folder)
{
    static const char moves[] = "/a\n/b\n/a/in\n/c\n/b\n/a\n";
    cr_expect_str_eq(moves_apply(moves, "/a/in/x.h"), "/c/x.h");
    cr_expect_str_eq(moves_apply(moves, "/about/x.h"), "/about/x.h");
    cr_expect_str_eq(moves_apply(NULL, "/a"), "/a");
    cr_expect_str_eq(text_moved("/a/x.h(1): 4 / 2, from /b/a/y.h\n\"/a/z\"", moves),
                     "/b/x.h(1): 4 / 2, from /a/a/y.h\n\"/b/z\"");
}
