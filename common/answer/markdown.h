/** @file
 *  Reads GitHub's Markdown, and writes text that stays text within it. */
#pragma once

#include <cmark-gfm.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cmark_node, cmark_node_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cmark_iter, cmark_iter_free)

/** A new tree, in which tables and bare addresses are recognised too. */
cmark_node *markdown_parse(const char *text);
/** A new line of the words under a node, without markup, listings or blocks of HTML. */
char *markdown_words(cmark_node *root);

/** A new copy of a plain paragraph that Markdown shows as it is. What it has between backticks
 *  becomes a code span, and so does each other word that could be taken for markup. */
char *markdown_text(const char *text);
/** A new code span that holds any one line. */
char *markdown_span(const char *text);
/** A new run of backticks, `least` or more, that nothing in `code` can close. */
char *markdown_fence(const char *code, size_t least);
