/** @file
 *  Characters from web pages are named where they harm, and only there. */
#include "toolchain/pasted_text.h"

#include "base/text.h"

#include <criterion/criterion.h>
#include <string.h>

static char *errors_in(const char *text)
{
    return pasted_text_errors("a.cu", text, strlen(text));
}

Test(pasted_text, comments_and_literals_are_harmless)
{
    static const char *const harmless[] = {
        "// \u201cso\u201d\u00a0\nint x;",
        "/* it\u2019s\n \u2013 */ int x;",
        "puts(\"\\\"\u201cso\u201d\");",
        "char quote = '\"'; // \u201d",
        "auto text = R\"x(\" \u201c\n)\" \u201d)x\";",
        "int voil\u00e0, \u00d3scar;", // In UTF-8 they end with the bytes of Windows' characters.
    };
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        cr_expect_null(errors_in(harmless[i]), "%s", harmless[i]);
}

Test(pasted_text, each_is_named_with_its_line)
{
    static const char *const harmful[][2] = {
        {"/* a\n b */ puts(\u201chi\u201d);", "a.cu:2: error: a curly quote"},
        {"\n\nputs(\"hi\u201d);\nputs(\"\");", "a.cu:3: error: a curly quote"},
        {"char c = \u2018a\u2019;", "type a straight '"},
        {"int x;\r\n\u00a0int y;", "a.cu:2: error: a no-break space"},
        {"\xa0int y;", "a.cu:1: error: a no-break space"},
        {"puts(\x93hi\x94);", "a curly quote"},
        {"x = y \u2013 1;", "a dash"},
        {"int \u200bx;", "a zero-width space"},
    };
    for (size_t i = 0; i < COUNT_OF(harmful); i++) {
        char *errors = errors_in(harmful[i][0]);
        cr_expect(errors && strstr(errors, harmful[i][1]), "%s gave %s", harmful[i][0], errors);
    }
}

Test(pasted_text, utf_16_is_named)
{
    cr_expect(strstr(pasted_text_errors("a.cu", "\xff\xfei\0n\0t\0", 8), "UTF-16"));
}
