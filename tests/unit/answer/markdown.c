#include "answer/markdown.h"

#include <criterion/criterion.h>

Test(markdown, words_leave_out_markup_listings_and_comments)
{
    cmark_node *tree =
        markdown_parse("\xEF\xBB\xBF# A `b`\r\n\r\n*c*\r\n[d](e)\r\n~~~\r\nf\r\n~~~\r\n"
                       "<!-- g -->\r\n\r\n| h | i\\|j |\r\n|-|-|\r\n");
    char *words =
        g_regex_replace(g_regex_new(" +", 0, 0, NULL), markdown_words(tree), -1, 0, " ", 0, NULL);
    cr_expect_str_eq(words, "A b c d h i|j");
}

Test(markdown, a_quotation_or_a_word_with_markup_becomes_a_code_span)
{
    cr_expect_str_eq(markdown_text("Call `f(a, b)`, not __g__.\nAsk @ada: a`b"),
                     "Call `f(a, b)`, not `__g__`. Ask `@ada`: `` a`b ``");
}

Test(markdown, any_text_reads_back_as_it_was)
{
    static const char letters[] = "ab *_<>[]()|#&;~\\!.:-";
    GRand *random = g_rand_new_with_seed(7);
    for (int round = 0; round < 500; round++) {
        char text[] = "A ............ z";
        for (char *at = text + 2; *at == '.'; at++)
            *at = letters[g_rand_int_range(random, 0, sizeof letters - 1)];
        cr_expect_str_eq(markdown_words(markdown_parse(markdown_text(text))), text);
    }
}
