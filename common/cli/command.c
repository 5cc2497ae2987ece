#include "cli/command.h"

#include "base/text.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const option_spec help_option = {"help", 'h', NULL, "show this help"};

enum {
    OPERAND = 1,      // What getopt_long() returns for a word that is no option.
    FIRST_LONG = 256, // Added to an option's index, to stay clear of the letters.
};

/** A command's options, in the forms that getopt_long() takes. */
typedef struct grammar {
    const option_spec **specs;
    struct option *names;
    char *letters;
} grammar;

const command *command_find(const invocation *call, const char *name, failure *why)
{
    for (const command *const *each = call->commands; *each; each++)
        if (strcmp((*each)->name, name) == 0)
            return *each;
    fail(why, STATUS_USAGE, "there is no %s '%s'. `pitfalls --help` lists the commands.",
         name[0] == '-' ? "option" : "command", name);
    return NULL;
}

const option_spec **command_options(const command *self)
{
    const option_spec **specs = NULL;
    size_t count = 0;
    for (size_t i = 0; i < COMMAND_MAX_TABLES; i++)
        for (const option_spec *spec = self->options[i]; spec && spec->help; spec++)
            APPEND(specs, count, spec);
    APPEND(specs, count, &help_option);
    APPEND(specs, count, NULL);
    return specs;
}

static grammar grammar_of(const command *self)
{
    grammar result = {.specs = command_options(self)};
    GStrv letters = NULL;
    STRINGS_ADD(&letters, "-:"); // Keep the words in order, and leave the complaints to us.
    size_t count = 0;
    for (int i = 0; result.specs[i]; i++) {
        const option_spec *spec = result.specs[i];
        if (spec->letter)
            strings_format(&letters, "%c%s", spec->letter, spec->value ? ":" : "");
        if (spec->name)
            APPEND(result.names, count,
                   (struct option){spec->name, spec->value != NULL, NULL, FIRST_LONG + i});
    }
    APPEND(result.names, count, (struct option){0});
    result.letters = strings_join(&letters, "");
    strings_clear(&letters);
    return result;
}

static const option_spec *spec_for(const grammar *rules, int code)
{
    for (int i = 0; rules->specs[i]; i++)
        if (code == FIRST_LONG + i || code == rules->specs[i]->letter)
            return rules->specs[i];
    return NULL;
}

static bool refuse_option(const command *self, int code, const char *word, failure *why)
{
    const char letter[] = {'-', (char)optopt, '\0'};
    const char *problem = code == ':'            ? "needs a value"
                          : optopt >= FIRST_LONG ? "takes no value"
                                                 : "is unknown";
    return fail(why, STATUS_USAGE, "the option '%s' %s. See `pitfalls %s --help`.",
                optopt > 0 && optopt < FIRST_LONG ? letter : word, problem, self->name);
}

static bool check_operands(const command *self, const invocation *call, failure *why)
{
    size_t count = strings_count(call->operands);
    if (option_value(call, "help") || (count >= self->min_operands && count <= self->max_operands))
        return true;
    if (count < self->min_operands)
        return fail(why, STATUS_USAGE, "something is missing. Usage: pitfalls %s %s", self->name,
                    self->operands);
    return fail(why, STATUS_USAGE, "'%s' was not expected. Usage: pitfalls %s %s",
                call->operands[self->max_operands], self->name, self->operands);
}

bool command_parse(const command *self, int count, char **words, invocation *call, failure *why)
{
    grammar rules = grammar_of(self);
    bool parsed = true;
    int code = 0;
    while (parsed && (code = getopt_long(count, words, rules.letters, rules.names, NULL)) != -1) {
        const option_spec *spec = spec_for(&rules, code);
        if (code == OPERAND)
            STRINGS_ADD(&call->operands, optarg);
        else if (spec)
            APPEND(call->options, call->option_count, (given_option){spec, optarg ? optarg : ""});
        else
            parsed = refuse_option(self, code, words[optind - 1], why);
    }
    for (int i = optind; parsed && i < count; i++)
        STRINGS_ADD(self->takes_arguments ? &call->arguments : &call->operands, words[i]);
    free(rules.specs);
    free(rules.names);
    free(rules.letters);
    return parsed && check_operands(self, call, why);
}

void invocation_clear(invocation *call)
{
    installation_clear(&call->home);
    catalogue_clear(&call->chapters);
    strings_clear(&call->operands);
    strings_clear(&call->arguments);
    free(call->options);
}

static bool is_named(const given_option *given, const char *name)
{
    return given->spec->name && strcmp(given->spec->name, name) == 0;
}

const char *option_value(const invocation *call, const char *name)
{
    for (size_t i = call->option_count; i-- > 0;)
        if (is_named(&call->options[i], name))
            return call->options[i].value;
    return NULL;
}

void option_values(const invocation *call, const char *name, GStrv *values)
{
    for (size_t i = 0; i < call->option_count; i++)
        if (is_named(&call->options[i], name))
            STRINGS_ADD(values, call->options[i].value);
}

bool option_number(const invocation *call, const char *name, uint64_t *number, failure *why)
{
    static const char suffixes[] = "KMG";
    const char *text = option_value(call, name);
    if (!text)
        return true;
    char *end = NULL;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    const char *suffix = *end ? strchr(suffixes, *end) : NULL;
    unsigned shift = suffix ? 10 * (unsigned)(suffix - suffixes + 1) : 0;
    if (*text < '0' || *text > '9' || errno || end[suffix != NULL] || value == 0 ||
        value > (uint64_t)INT64_MAX >> shift)
        return fail(why, STATUS_USAGE, "--%s takes a whole number from 1 up, not '%s'", name, text);
    *number = value << shift;
    return true;
}
