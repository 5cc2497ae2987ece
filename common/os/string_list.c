#include "os/string_list.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static void take(string_list *list, char *item)
{
    // The closing NULL is an element like any other to grow().
    if (!list->items)
        list->items = grow(NULL, 0, sizeof(char *));
    list->items[list->count++] = item;
    list->items = grow(list->items, list->count, sizeof(char *));
    list->items[list->count] = NULL;
}

void strings_add_each(string_list *list, const char *const *items)
{
    for (; items && *items; items++)
        take(list, text_copy(*items));
}

void strings_format(string_list *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    take(list, text_vformat(format, arguments));
    va_end(arguments);
}

void strings_extend(string_list *list, const string_list *more)
{
    strings_add_each(list, (const char *const *)more->items);
}

void strings_from_json(string_list *list, const json_t *array)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        STRINGS_ADD(list, json_string_value(json_array_get(array, i)));
}

void strings_split(string_list *list, const char *text, const char *separators)
{
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);
        strings_format(list, "%.*s", (int)length, text);
        text += length;
    }
}

bool strings_contain(const string_list *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return true;
    return false;
}

char *strings_join(const string_list *list, const char *separator)
{
    size_t size = 1;
    for (size_t i = 0; i < list->count; i++)
        size += strlen(list->items[i]) + strlen(separator);
    char *joined = allocate(size, 1);
    char *end = joined;
    for (size_t i = 0; i < list->count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), list->items[i]);
    return joined;
}

void strings_clear(string_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (string_list){0};
}

char *text_copy(const char *text)
{
    return text_format("%s", text);
}

char *text_replace(const char *text, const char *old, const char *replacement)
{
    string_list pieces = {0};
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
        strings_format(&pieces, "%.*s", (int)(found - text), text);
    STRINGS_ADD(&pieces, text);
    char *replaced = strings_join(&pieces, replacement);
    strings_clear(&pieces);
    return replaced;
}

const char *json_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    return length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}
