#include "hardware/forms.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The type at a position in the spelling that `text` begins with; the last if there are fewer. */
static const kind *type_in_spelling(const char *text, unsigned position)
{
    const kind *found = NULL;
    for (text += strcspn(text, ". "); *text == '.'; text += 1 + strcspn(text + 1, ". ")) {
        const kind *type = kind_named(text + 1, strcspn(text + 1, ". "));
        found = type ? type : found;
        if (type && position-- == 0)
            break;
    }
    return found;
}

/* Records the register at `%`, and removes any `:kind` after it from the text. */
static void note_register(form *subject, const char *instruction, char *percent)
{
    const char *result = strchr(RESULT_ROLES, percent[1]);
    const kind *type = type_in_spelling(instruction, result ? 0 : ROLE_COUNT);
    if (percent[2] == ':') {
        char *name = percent + 3;
        size_t length = strcspn(name, ",;|} ");
        type = isdigit((unsigned char)*name)
                   ? type_in_spelling(instruction, (unsigned)(*name - '0'))
                   : kind_named(name, length);
        memmove(percent + 2, name + length, strlen(name + length) + 1);
    }
    if (result)
        subject->results[strcspn(RESULT_ROLES, (char[]){percent[1], '\0'})] = type;
    else
        subject->sources[percent[1] - 'a'] = type;
}

static form make_form(const char *line)
{
    form made = {.text = text_format("%s", line), .is_atomic = strstr(line, "[cell]")};
    char *tilde = strstr(made.text, " ~ ");
    if (tilde) {
        *tilde = '\0';
        made.is_approximate = true;
        made.allowed.ulps = strtod(tilde + 3, &tilde);
        made.allowed.absolute = strtod(tilde, NULL);
    }

    const char *instruction = made.text;
    for (char *at = made.text; *at; at++) {
        if (*at == ';')
            instruction = at + 2;
        else if (*at == '%')
            note_register(&made, instruction, at);
    }
    if (made.is_atomic)
        made.sources[0] = made.results[0] = made.sources[1];
    return made;
}

static void expand(const char *pattern, form_list *forms)
{
    const char *open = strchr(pattern, '(');
    if (!open) {
        APPEND(forms->items, forms->count, make_form(pattern));
        return;
    }
    const char *close = strchr(open, ')');
    for (const char *choice = open + 1; choice <= close; choice += strcspn(choice, "|)") + 1) {
        char *chosen = text_format("%.*s%.*s%s", (int)(open - pattern), pattern,
                                   (int)strcspn(choice, "|)"), choice, close + 1);
        expand(chosen, forms);
        free(chosen);
    }
}

form_list forms_read(void)
{
    form_list forms = {0};
    FILE *file = fopen("tests/hardware/forms.txt", "r");
    if (!file)
        return forms;

    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0) {
        line[strcspn(line, "#\r\n")] = '\0';
        if (*line)
            expand(line, &forms);
    }
    free(line);
    fclose(file);
    return forms;
}

void forms_free(form_list *forms)
{
    for (size_t i = 0; i < forms->count; i++)
        free(forms->items[i].text);
    free(forms->items);
}

static void declare(const kind *type, char role, FILE *out)
{
    if (type && type->register_bits == 1)
        fprintf(out, ".reg .pred %%%c;\n", role);
    else if (type)
        fprintf(out, ".reg .b%u %%%c;\n", type->register_bits, role);
}

void form_declare_registers(const form *subject, FILE *out)
{
    for (unsigned role = 0; role < ROLE_COUNT; role++) {
        declare(subject->sources[role], SOURCE_ROLES[role], out);
        declare(subject->results[role], RESULT_ROLES[role], out);
    }
}
