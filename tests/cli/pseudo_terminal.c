#include "cli/pseudo_terminal.h"

#include "cli/support.h"

#include <poll.h>
#include <pty.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 300000 };

pseudo_terminal terminal_start(const char *const *arguments)
{
    return terminal_start_program(in_repository("build/bin/pitfalls"), arguments);
}

pseudo_terminal terminal_start_program(const char *program, const char *const *arguments)
{
    GStrv words = NULL;
    STRINGS_ADD(&words, program);
    strings_add_each(&words, arguments);
    setenv("TERM", "xterm", 1);
    pseudo_terminal self = {.shown = g_strdup("")};
    self.child = forkpty(&self.master, NULL, NULL, NULL);
    if (self.child == 0) {
        signal(SIGINT, SIG_DFL); // A test run in the background ignores it.
        execv(words[0], words);
        _exit(EXIT_FAILURE);
    }
    cr_assert_gt(self.child, 0, "cannot open a terminal");
    g_clear_pointer(&words, g_strfreev);
    return self;
}

void terminal_type(const pseudo_terminal *self, const char *keys)
{
    cr_assert_eq(write(self->master, keys, strlen(keys)), (ssize_t)strlen(keys));
}

/** False once the command has closed the terminal. */
static bool read_more(pseudo_terminal *self)
{
    char chunk[4096];
    cr_assert_eq(poll(&(struct pollfd){.fd = self->master, .events = POLLIN}, 1, PATIENCE_MS), 1,
                 "nothing more came after:\n%s", self->shown);
    ssize_t count = read(self->master, chunk, sizeof chunk);
    char *longer = text_format("%s%.*s", self->shown, count > 0 ? (int)count : 0, chunk);
    free(self->shown);
    self->shown = longer;
    return count > 0;
}

void terminal_await(pseudo_terminal *self, const char *text)
{
    while (!strstr(self->shown + self->read, text))
        cr_assert(read_more(self), "it ended without \"%s\":\n%s", text, self->shown);
    self->read = (size_t)(strstr(self->shown + self->read, text) - self->shown) + strlen(text);
}

int terminal_finish(pseudo_terminal *self)
{
    while (read_more(self))
        continue;
    int status = 0;
    cr_assert_eq(waitpid(self->child, &status, 0), self->child);
    return status;
}

bool terminal_is_cooked(const pseudo_terminal *self)
{
    struct termios mode;
    return tcgetattr(self->master, &mode) == 0 && (mode.c_lflag & ECHO) && (mode.c_lflag & ICANON);
}
