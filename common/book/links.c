#include "book/links.h"

#include "base/text.h"
#include "os/files.h"

#include <stdlib.h>
#include <string.h>

/** A new copy of an attribute's value, with its numbered characters put back. */
static char *attribute_value(const char *start)
{
    char *value = strndup(start, strcspn(start, "\""));
    char *kept = value;
    for (char *at = value; *at; at++)
        *kept++ = (char)(g_str_has_prefix(at, "&#") ? strtol(at + 2, &at, 10) : *at);
    *kept = '\0';
    return value;
}

static bool has_anchor(const char *html, const char *anchor)
{
    char *id = text_format(" id=\"%s\"", anchor), *name = text_format(" name=\"%s\"", anchor);
    bool found = strstr(html, id) || strstr(html, name);
    free(name);
    free(id);
    return found;
}

static bool leads_somewhere(const char *folder, const char *page, const char *address)
{
    const char *anchor = strchrnul(address, '#');
    char *path = anchor == address
                     ? path_join(folder, page)
                     : text_format("%s/%.*s", folder, (int)(anchor - address), address);
    char *html = *anchor && anchor[1] ? file_read(path, NULL, NULL) : NULL;
    bool found = html ? has_anchor(html, anchor + 1) : file_exists(path);
    free(html);
    free(path);
    return found;
}

static void check_tag(const char *folder, const char *page, const char *tag, GStrv *faults)
{
    static const char *const attributes[] = {" href=\"", " src=\""};
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        const char *found = strstr(tag, attributes[i]);
        if (!found)
            continue;
        char *address = attribute_value(found + strlen(attributes[i]));
        bool is_elsewhere = strchr(address, ':') || g_str_has_prefix(address, "//");
        if (is_elsewhere && !g_str_has_prefix(address, "javascript:") &&
            !g_str_has_prefix(tag, "<a "))
            strings_format(faults, "%s loads %s", page, address);
        else if (!is_elsewhere && !leads_somewhere(folder, page, address))
            strings_format(faults, "%s links to %s, which is not there", page, address);
        free(address);
    }
}

static void check_page(const char *folder, const char *page, GStrv *faults, failure *why)
{
    char *path = path_join(folder, page);
    char *html = file_read(path, NULL, why);
    for (const char *at = html; at && (at = strchr(at, '<')); at++) {
        char *tag = strndup(at, strcspn(at, ">"));
        check_tag(folder, page, tag, faults);
        free(tag);
    }
    free(html);
    free(path);
}

bool links_check(const char *folder, failure *why)
{
    GStrv pages = NULL, faults = {0};
    folder_list(&pages, folder, ".html");
    if (strings_count(pages) == 0)
        fail(why, STATUS_FAILED, "there are no pages in %s", folder);
    for (size_t i = 0; i < strings_count(pages); i++)
        check_page(folder, pages[i], &faults, why);
    char *all = strings_join(&faults, "\n  ");
    if (strings_count(faults))
        fail(why, STATUS_FAILED, "%zu bad link%s:\n  %s", strings_count(faults),
             plural(strings_count(faults)), all);
    free(all);
    strings_clear(&faults);
    strings_clear(&pages);
    return !why->message;
}
