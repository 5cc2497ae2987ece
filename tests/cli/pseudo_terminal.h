/** @file
 *  Runs `pitfalls` on a real terminal, with the test at the keyboard. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/** A terminal, and the command that runs on it. */
typedef struct pseudo_terminal {
    int master;  /**< The test's end. */
    pid_t child; /**< The command. */
    char *shown; /**< All that has appeared. */
    size_t read; /**< How much of that terminal_await() has passed. */
} pseudo_terminal;

/** Starts `pitfalls` with these arguments. */
pseudo_terminal terminal_start(const char *const *arguments);
pseudo_terminal terminal_start_program(const char *program, const char *const *arguments);
/** Types keys. */
void terminal_type(const pseudo_terminal *self, const char *keys);
/** Waits for `text` to appear after what was last awaited. Stops the test if it never does. */
void terminal_await(pseudo_terminal *self, const char *text);
/** Waits for the command to end, and gives its status as waitpid() does. */
int terminal_finish(pseudo_terminal *self);
/** Whether the terminal echoes and edits lines, as a shell expects. */
bool terminal_is_cooked(const pseudo_terminal *self);
