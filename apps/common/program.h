// A program's description of itself. With its option table this gives --help, the manual page and
// shell completion, so that none of them can fall behind.
#pragma once

#include "common/options.h"

#include <stdio.h>

enum { APP_GO_ON = -1, APP_EXIT_USAGE = 2 };

// Each text is a list of lines or paragraphs, with a newline after each.
typedef struct app_program {
  const char *name;
  const char *summary;     // a few words, without a newline
  const char *usage;       // what may follow the name
  const char *description; // paragraphs
  const char *examples;    // in turn, a sentence and a command line
  const char *exit_status; // a paragraph
} app_program;

// Parses the arguments as app_parse_arguments() does, with --help, --version, --completion and
// --manual besides. Returns APP_GO_ON, or the exit status if all is done or there was a usage
// error.
int app_program_start(const app_program *program, app_table *table, int argc, char **argv,
                      int *operand_count);

// Says what was wrong and where help is. Returns APP_EXIT_USAGE.
int app_usage_error(const app_program *program, const char *text);

typedef enum app_shell { APP_SHELL_BASH, APP_SHELL_ZSH, APP_SHELL_FISH, APP_NO_SHELL } app_shell;

// An option's help, which may be put together in `text`.
enum { APP_HELP_SIZE = 128 };
const char *app_option_help(const app_option *option, char text[APP_HELP_SIZE]);

void app_print_help(const app_program *program, const app_table *table, FILE *stream);
void app_print_manual(const app_program *program, const app_table *table, FILE *stream);
void app_print_completion(const app_program *program, const app_table *table, app_shell shell,
                          FILE *stream);
