#include "cli/command.h"

#include "base/text.h"

#include <errno.h>
#include <getopt.h>

static const option_spec help_option = {"help", 'h', NULL, "show this help"};

enum {
    OPERAND = 1,      // What getopt_long() returns for a word that is no option.
    FIRST_LONG = 256, // Added to an option's index, to stay clear of the letters.
};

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

static const option_spec *spec_for(const option_spec **specs, int code)
{
    for (int i = 0; specs[i]; i++)
        if (code == FIRST_LONG + i || code == specs[i]->letter)
            return specs[i];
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
    size_t count = g_strv_length(call->operands);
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
    g_autofree const option_spec **specs = command_options(self);
    g_autoptr(GArray) names = g_array_new(TRUE, TRUE, sizeof(struct option));
    // Keep the words in order, and leave the complaints to us.
    g_autoptr(GString) letters = g_string_new("-:");
    for (int i = 0; specs[i]; i++) {
        struct option name = {specs[i]->name, specs[i]->value != NULL, NULL, FIRST_LONG + i};
        g_array_append_val(names, name);
        if (specs[i]->letter)
            g_string_append_printf(letters, "%c%s", specs[i]->letter, name.has_arg ? ":" : "");
    }
    call->operands = g_new0(char *, 1);
    for (int code;
         (code = getopt_long(count, words, letters->str, (void *)names->data, NULL)) != -1;) {
        const option_spec *spec = spec_for(specs, code);
        if (code == OPERAND)
            STRINGS_ADD(&call->operands, optarg);
        else if (spec)
            APPEND(call->options, call->option_count,
                   (given_option){spec->name, optarg ? optarg : ""});
        else
            return refuse_option(self, code, words[optind - 1], why);
    }
    for (int i = optind; i < count; i++)
        STRINGS_ADD(self->takes_arguments ? &call->arguments : &call->operands, words[i]);
    return check_operands(self, call, why);
}

void invocation_clear(invocation *call)
{
    installation_clear(&call->home);
    catalogue_clear(&call->chapters);
    g_strfreev(call->operands);
    g_strfreev(call->arguments);
    free(call->options);
}

const char *option_value(const invocation *call, const char *name)
{
    for (size_t i = call->option_count; i-- > 0;)
        if (strcmp(call->options[i].name, name) == 0)
            return call->options[i].value;
    return NULL;
}

void option_values(const invocation *call, const char *name, GStrv *values)
{
    for (size_t i = 0; i < call->option_count; i++)
        if (strcmp(call->options[i].name, name) == 0)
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
