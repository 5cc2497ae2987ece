#include "protocol/picture.h"

#include "base/text.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static const char *const kind_names[PICTURE_KINDS] = {"elements", "race", "tree", "sectors",
                                                      "banks"};

void picture_send(FILE *out, picture item)
{
    json_t *object = json_pack("{ss si si ss sb si ss}", "title", item.title, "kind", item.kind,
                               "rank", item.rank, "array", item.array, "explains", item.explains,
                               "finding", item.finding, "svg", item.svg);
    json_dumpf(object, out, JSON_COMPACT);
    fputc('\n', out);
    fflush(out);
    json_decref(object);
    picture_free(item);
}

void picture_free(picture item)
{
    free(item.title);
    free(item.array);
    free(item.svg);
}

static void add_picture(picture_list *list, json_t *object)
{
    int kind = 0, rank = 0, explains = 0, finding = 0;
    const char *title = NULL;
    const char *array = NULL;
    const char *svg = NULL;
    if (json_unpack(object, "{ss si si ss sb si ss}", "title", &title, "kind", &kind, "rank", &rank,
                    "array", &array, "explains", &explains, "finding", &finding, "svg",
                    &svg) != 0 ||
        kind < 0 || kind >= PICTURE_KINDS)
        return;
    APPEND(list->items, list->count,
           (picture){(picture_kind)kind, (picture_rank)rank, text_format("%s", title),
                     text_format("%s", array), explains, (unsigned)finding,
                     text_format("%s", svg)});
}

picture_list picture_list_read(const char *path)
{
    picture_list list = {0};
    FILE *in = fopen(path, "re");
    if (!in)
        return list;
    for (json_t *object; (object = json_loadf(in, JSON_DISABLE_EOF_CHECK, NULL));
         json_decref(object))
        add_picture(&list, object);
    fclose(in);
    return list;
}

void picture_list_clear(picture_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        picture_free(list->items[i]);
    free(list->items);
    *list = (picture_list){0};
}

const char *picture_kind_name(picture_kind kind)
{
    return kind_names[kind];
}

bool picture_choice_parse(const char *text, picture_choice *choice)
{
    *choice = (picture_choice){PICTURE_KINDS, NULL};
    if (!text)
        return true;
    size_t length = strcspn(text, ":");
    if (text[length])
        choice->name = text + length + 1;
    for (picture_kind kind = 0; kind < PICTURE_KINDS; kind++)
        if (strlen(kind_names[kind]) == length && strncmp(text, kind_names[kind], length) == 0)
            choice->kind = kind;
    return choice->kind != PICTURE_KINDS;
}

static bool is_about(const picture *self, const char *name)
{
    char *opening = text_format(PICTURE_TITLE_OPENING, name);
    bool is_its_kernel = strncmp(self->title, opening, strlen(opening)) == 0;
    free(opening);
    return is_its_kernel || strcmp(self->array, name) == 0;
}

const picture *picture_list_choose(const picture_list *list, picture_choice choice)
{
    const picture *best = NULL;
    for (const picture *each = list->items; each < list->items + list->count; each++) {
        bool fits = (choice.kind == PICTURE_KINDS || choice.kind == each->kind) &&
                    (!choice.name || is_about(each, choice.name));
        if (fits && (!best || each->rank > best->rank))
            best = each;
    }
    return best;
}
