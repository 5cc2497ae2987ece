/** @file
 *  The help, which is made from the table of commands. */
#ifndef PITFALLS_CLI_HELP_H
#define PITFALLS_CLI_HELP_H

#include "cli/command.h"

extern const command command_help;

/** Prints the list of commands. */
void help_print_overview(FILE *out, const invocation *call);
/** Prints one command's usage, description and options. */
void help_print_command(FILE *out, const command *self);

#endif
