// Starts a program: parses its command line, and answers --help and the like.
#include "common/program.h"

#include "common/terminal.h"

#include <skrender/base.h>

#include <string.h>

typedef struct info_options {
  bool help, version, manual;
  app_shell shell;
} info_options;

static const app_option rows[] = {
    {"help", "?", NULL, app_parse_flag, offsetof(info_options, help), "Show this help",
     .section = "About the program"},
    {"version", "V v", NULL, app_parse_flag, offsetof(info_options, version),
     .help = "Show the version"},
    {"completion", NULL, "bash|zsh|fish", app_parse_choice, offsetof(info_options, shell),
     .help = "Print the completion script for a shell"},
    {"manual", NULL, NULL, app_parse_flag, offsetof(info_options, manual),
     .help = "Print the manual page, in roff"},
};

int app_usage_error(const app_program *program, const char *text) {
  app_say("%s", text);
  fprintf(stderr, "Try '%s --help'.\n", program->name);
  return APP_EXIT_USAGE;
}

int app_program_start(const app_program *program, app_table *table, int argc, char **argv,
                      int *operand_count) {
  // One write for each line, so that programs which share a log do not cut into each other's.
  static char line[BUFSIZ];
  setvbuf(stderr, line, _IOLBF, sizeof line);

  // With a value, -h is the height.
  info_options given = {.help = argc == 2 && strcmp(argv[1], "-h") == 0, .shell = APP_NO_SHELL};
  app_table all = *table;
  app_table_add(&all, rows, APP_COUNT_OF(rows), &given);
  app_error error;
  if (!given.help && !app_parse_arguments(&all, argc, argv, operand_count, &error))
    return app_usage_error(program, error.text);
  memcpy(table->rows, all.rows, table->count * sizeof *all.rows); // tells what was given
  if (given.help)
    app_print_help(program, &all, stdout);
  else if (given.version)
    printf("%s %s\n", program->name, skr_version());
  else if (given.manual)
    app_print_manual(program, &all, stdout);
  else if (given.shell != APP_NO_SHELL)
    app_print_completion(program, &all, given.shell, stdout);
  else
    return APP_GO_ON;
  return app_finish_output() ? 0 : 1;
}
