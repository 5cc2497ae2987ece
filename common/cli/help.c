#include "cli/help.h"

#include "base/text.h"
#include "cli/terminal.h"

static const char introduction[] =
    "Pitfalls is a CUDA workbook. Each chapter is a short program with one real bug, for you to "
    "see, understand and fix. A checking simulator runs the programs, so no GPU is needed.";
static const char chapter_forms[] =
    "CHAPTER is 4, 04 or 04-uneven-reduction. Left out, it is the chapter whose folder you are "
    "in, or else the one that you last worked on.";

typedef struct definition {
    const char *term, *meaning;
} definition;

static const definition statuses[] = {
    {"0", "clean, or passed"},
    {"1", "findings, failed tests, or the program itself failed"},
    {"2", "wrong usage, or the program does not compile"},
    {"3", "could not judge: an unsupported feature, a limit, no GPU, a machine's fault"},
};

static const definition variables[] = {
    {"NO_COLOR", "if it is not empty, there is no colour even on a terminal"},
    {"PITFALLS_CACHE", "the folder in which builds are kept"},
    {"PITFALLS_DATA", "a folder with other chapters/, solutions/ and tests/chapters/"},
};

void help_print_overview(FILE *out, const invocation *call)
{
    fputs("Usage: pitfalls COMMAND [OPTION]...\n\n", out);
    terminal_wrap(out, introduction, "");
    terminal_print(out, TONE_STRONG, "\nCommands:\n");
    for (const command *const *each = call->commands; *each; each++)
        if (!(*each)->hidden)
            fprintf(out, "  %-10s%s\n", (*each)->name, (*each)->summary);
    fputc('\n', out);
    terminal_wrap(out, chapter_forms, "");
    terminal_print(out, TONE_STRONG, "\nExit status:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++)
        fprintf(out, "  %s  %s\n", statuses[i].term, statuses[i].meaning);
    fputs("\n`pitfalls COMMAND --help` describes a command; `--version` gives the release.\n", out);
    terminal_next(out, "`pitfalls init DIR` makes a workspace; in one, run `pitfalls next`.");
}

static char *option_term(const option_spec *spec)
{
    const char letter[] = {'-', spec->letter, ',', ' ', '\0'};
    return g_strdup_printf("%s--%s%s%s", spec->letter ? letter : "", spec->name,
                           spec->value ? " " : "", spec->value ? spec->value : "");
}

static void print_option(FILE *out, const option_spec *spec)
{
    static const char margin[] = "                           ";
    g_autofree char *term = option_term(spec);
    g_autofree char *wrapped = NULL;
    size_t size = 0;
    FILE *lines = text_stream(&wrapped, &size);
    terminal_wrap(lines, spec->help, margin);
    fclose(lines);
    // The term takes the place of the first line's margin, if it fits there.
    int width = fprintf(out, "  %s", term);
    if (width < (int)strlen(margin))
        fputs(wrapped + width, out);
    else
        fprintf(out, "\n%s", wrapped);
}

static char *usage_of(const command *self)
{
    return g_strdup_printf("pitfalls %s%s%s%s", self->name, self->options[0] ? " [OPTION]..." : "",
                           *self->operands ? " " : "", self->operands);
}

void help_print_command(FILE *out, const command *self)
{
    g_autofree char *usage = usage_of(self);
    g_autofree char *description = text_replace(self->description, "\n", "\n\n");
    fprintf(out, "Usage: %s\n\n", usage);
    terminal_wrap(out, description, "");
    if (strstr(self->operands, "[CHAPTER]")) {
        fputc('\n', out);
        terminal_wrap(out, chapter_forms, "");
    }
    terminal_print(out, TONE_STRONG, "\nOptions:\n");
    g_autofree const option_spec **specs = command_options(self);
    for (const option_spec **spec = specs; *spec; spec++)
        print_option(out, *spec);
}

/** Prints `request`, then a line of text with roff's special characters escaped. */
static void roff_line(const char *request, const char *text)
{
    static const definition escapes[] = {
        {"\\", "\\e"}, {"-", "\\-"}, {"`", "\\(ga"}, {"\"", "\\(dq"}, {"\n", "\n.PP\n\\&"}};
    g_autoptr(GString) line = g_string_new(text);
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++)
        g_string_replace(line, escapes[i].term, escapes[i].meaning, 0);
    printf("%s\\&%s\n", request, line->str);
}

static void roff_definitions(const definition *items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        roff_line(".TP\n.B ", items[i].term);
        roff_line("", items[i].meaning);
    }
}

static void roff_command(const command *self)
{
    g_autofree char *usage = usage_of(self);
    roff_line(".SS ", usage);
    roff_line("", self->description);
    g_autofree const option_spec **specs = command_options(self);
    // The last is --help, which the page mentions once.
    for (const option_spec **spec = specs; spec[1]; spec++) {
        g_autofree char *term = option_term(*spec);
        roff_definitions(&(definition){term, (*spec)->help}, 1);
    }
}

static void print_man_page(const invocation *call)
{
    printf(".TH PITFALLS 1 \"\" \"pitfalls %s\" \"User Commands\"\n"
           ".SH NAME\npitfalls \\- a CUDA workbook with a checking simulator\n",
           call->home.version);
    roff_line(".SH SYNOPSIS\n", "pitfalls COMMAND [OPTION]...\npitfalls [COMMAND] --help\n"
                                "pitfalls --version");
    roff_line(".SH DESCRIPTION\n", introduction);
    roff_line(".PP\n", chapter_forms);
    puts(".SH COMMANDS");
    for (const command *const *each = call->commands; *each; each++)
        if (!(*each)->hidden)
            roff_command(*each);
    puts(".SH EXIT STATUS");
    roff_definitions(statuses, G_N_ELEMENTS(statuses));
    puts(".SH ENVIRONMENT");
    roff_definitions(variables, G_N_ELEMENTS(variables));
}

/** The words that may follow a command, or follow `pitfalls` if it is NULL. */
static void print_words(const command *self, const invocation *call)
{
    if (!self || self == &command_help) {
        for (const command *const *each = call->commands; *each; each++)
            if (!(*each)->hidden)
                puts((*each)->name);
    }
    if (!self) {
        puts("--help\n--version");
        return;
    }
    g_autofree const option_spec **specs = command_options(self);
    for (const option_spec **spec = specs; *spec; spec++)
        printf("--%s\n", (*spec)->name);
    for (size_t i = 0; strstr(self->operands, "CHAPTER") && i < call->chapters.count; i++)
        puts(call->chapters.chapters[i].id);
}

static exit_status run_help(const invocation *call, failure *why)
{
    const command *about = *call->operands ? command_find(call, *call->operands, why) : NULL;
    if (why->message)
        return why->status;
    if (option_value(call, "man"))
        print_man_page(call);
    else if (option_value(call, "words"))
        print_words(about, call);
    else if (about)
        help_print_command(stdout, about);
    else
        help_print_overview(stdout, call);
    return STATUS_OK;
}

static const option_spec help_options[] = {
    {"man", 0, NULL, "print the man page"},
    {"words", 0, NULL, "print the words that may come next, for completion"},
    {0},
};

const command command_help = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "describe a command",
    .description = "Lists the commands, or describes one of them.",
    .options = {help_options},
    .max_operands = 1,
    .run = run_help,
};
