#include "book/links.h"

#include "os/files.h"

#include <stdlib.h>

/** Puts an attribute's numbered characters back. */
static void decode(char *value)
{
    char *kept = value;
    for (char *at = value; *at; at += *at != '\0')
        *kept++ = (char)(g_str_has_prefix(at, "&#") ? strtol(at + 2, &at, 10) : *at);
    *kept = '\0';
}

static bool leads_somewhere(const char *folder, const char *page, const char *address)
{
    const char *anchor = strchrnul(address, '#');
    g_autofree char *file = g_strndup(address, (size_t)(anchor - address));
    g_autofree char *path = g_build_filename(folder, *file ? file : page, NULL);
    g_autofree char *html = *anchor && anchor[1] ? file_read(path, NULL, NULL) : NULL;
    if (!html)
        return file_exists(path);
    g_autofree char *id = g_strdup_printf(" id=\"%s\"", anchor + 1);
    g_autofree char *name = g_strdup_printf(" name=\"%s\"", anchor + 1);
    return strstr(html, id) || strstr(html, name);
}

static void check_page(const char *folder, const char *page, GStrv *faults, failure *why)
{
    g_autofree char *path = g_build_filename(folder, page, NULL);
    g_autofree char *html = file_read(path, NULL, why);
    g_autoptr(GRegex) references =
        g_regex_new("<(\\w+)[^>]* (?:href|src)=\"([^\"]*)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(references, html ? html : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *tag = g_match_info_fetch(match, 1),
                        *address = g_match_info_fetch(match, 2);
        decode(address);
        bool is_elsewhere = strchr(address, ':') || g_str_has_prefix(address, "//");
        if (is_elsewhere && !g_str_has_prefix(address, "javascript:") && strcmp(tag, "a") != 0)
            strings_format(faults, "%s loads %s", page, address);
        else if (!is_elsewhere && !leads_somewhere(folder, page, address))
            strings_format(faults, "%s links to %s, which is not there", page, address);
    }
}

bool links_check(const char *folder, failure *why)
{
    g_auto(GStrv) pages = NULL, faults = NULL;
    folder_list(&pages, folder, ".html");
    if (!pages || !*pages)
        return fail(why, STATUS_FAILED, "there are no pages in %s", folder);
    for (char **page = pages; *page; page++)
        check_page(folder, *page, &faults, why);
    if (!faults)
        return !why->message;
    g_autofree char *all = g_strjoinv("\n  ", faults);
    guint count = g_strv_length(faults);
    return fail(why, STATUS_FAILED, "%u bad link%s:\n  %s", count, plural(count), all);
}
