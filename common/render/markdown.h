/** @file
 *  Text within Markdown. */
#ifndef PITFALLS_RENDER_MARKDOWN_H
#define PITFALLS_RENDER_MARKDOWN_H

/** A new copy of a paragraph that Markdown shows as it is. Its `code spans` are kept, and each
 *  other word that could be taken for markup becomes one. */
char *markdown_text(const char *text) __attribute__((returns_nonnull));
/** A new code span that holds any one line. */
char *markdown_span(const char *text) __attribute__((returns_nonnull));
/** A new run of backticks, `least` or more, that nothing in `code` can close. */
char *markdown_fence(const char *code, unsigned least) __attribute__((returns_nonnull));

#endif
