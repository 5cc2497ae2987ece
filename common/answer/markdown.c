#include "answer/markdown.h"

#include "base/text.h"

#include <cmark-gfm-core-extensions.h>
#include <stdbool.h>

cmark_node *markdown_parse(const char *text)
{
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_VALIDATE_UTF8);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("autolink"));
    cmark_parser_feed(parser, text, strlen(text));
    cmark_node *document = cmark_parser_finish(parser);
    cmark_parser_free(parser);
    return document;
}

char *markdown_words(cmark_node *root)
{
    GString *words = g_string_new(NULL);
    for (g_autoptr(cmark_iter) walk = cmark_iter_new(root);
         cmark_iter_next(walk) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(walk);
        cmark_node_type type = cmark_node_get_type(node);
        if ((type & CMARK_NODE_TYPE_MASK) == CMARK_NODE_TYPE_BLOCK ||
            type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK)
            g_string_append_c(words, ' ');
        else if (cmark_node_get_literal(node))
            g_string_append(words, cmark_node_get_literal(node));
    }
    return g_strstrip(g_string_free(words, false));
}

char *markdown_fence(const char *code, size_t least)
{
    for (const char *run = strchr(code, '`'); run; run = strchr(run + 1, '`'))
        least = MAX(least, strspn(run, "`") + 1);
    return g_strnfill(least, '`');
}

char *markdown_span(const char *text)
{
    g_autofree char *fence = markdown_fence(text, 1);
    const char *gap = fence[1] ? " " : "";
    return g_strconcat(fence, gap, text, gap, fence, NULL);
}

static gboolean write_word(const GMatchInfo *match, GString *safe, UNUSED void *unused)
{
    g_autofree char *quoted = g_match_info_fetch(match, 1), *word = g_match_info_fetch(match, 0);
    // Beside Markdown's own markup, forums give a meaning to # @ and $.
    bool is_markup = strpbrk(word, "\\`*_<>[]|#@&~$");
    g_autofree char *span = is_markup ? markdown_span(quoted && *quoted ? quoted : word) : NULL;
    g_string_append(safe, span ? span : word);
    return false;
}

char *markdown_text(const char *text)
{
    // A quotation or a word, less the punctuation that follows it.
    g_autoptr(GRegex) words = g_regex_new(
        "`([^`\n]+)`(?=[.,:;?)]*([ \n]|$))|[^ \n]+?(?=[.,:;?]*([ \n]|$))", G_REGEX_RAW, 0, NULL);
    return g_strdelimit(g_regex_replace_eval(words, text, -1, 0, 0, write_word, NULL, NULL), "\n",
                        ' ');
}
