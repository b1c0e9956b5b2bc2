// Completion scripts. An option's value is completed by what help calls it: FILE, DIR or choices.
#include "common/program.h"

#include <string.h>

typedef enum value_kind { VALUE_OTHER, VALUE_FILE, VALUE_FOLDER, VALUE_CHOICE } value_kind;

static value_kind kind_of(const app_option *option) {
  if (strchr(option->value, '|'))
    return VALUE_CHOICE;
  if (strcmp(option->value, "FILE") == 0)
    return VALUE_FILE;
  return strcmp(option->value, "DIR") == 0 ? VALUE_FOLDER : VALUE_OTHER;
}

// A word in capitals stands for what the user makes up.
static void print_choices(FILE *stream, const app_option *option) {
  for (app_word word = {0}; app_next_word(option->value, &word);)
    if (word.text[0] < 'A' || word.text[0] > 'Z')
      fprintf(stream, "%s%.*s", word.text == option->value ? "" : " ", word.length, word.text);
}

// The first sentence of the help, for use between single quotes.
static void print_summary(FILE *stream, const app_option *option) {
  char text[APP_HELP_SIZE];
  for (const char *next = app_option_help(option, text); *next && strncmp(next, ". ", 2) != 0;
       next++)
    if (*next == '\'')
      fputs("'\\''", stream);
    else if (!strchr("[]\\", *next))
      fputc(*next, stream);
}

static void print_bash_case(FILE *stream, const app_option *option) {
  static const char *const actions[] = {[VALUE_OTHER] = "compopt +o default",
                                        [VALUE_FILE] = "",
                                        [VALUE_FOLDER] = "compopt +o default -o dirnames",
                                        [VALUE_CHOICE] = "compopt +o default; words='"};
  for (app_word word = {0}; app_next_spelling(option, &word);)
    fprintf(stream, "%s%s%.*s", word.text == option->name ? "  " : " | ", app_dashes(word),
            word.length, word.text);
  fprintf(stream, ") %s", actions[kind_of(option)]);
  if (kind_of(option) == VALUE_CHOICE) {
    print_choices(stream, option);
    fputc('\'', stream);
  }
  fputs(" ;;\n", stream);
}

static void print_bash(FILE *stream, const char *program, const app_table *table) {
  fprintf(stream,
          "# shellcheck shell=bash\n"
          "_%s() {\n"
          "  local word=$2 option=$3 words=\n"
          "  [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "  case $option in\n",
          program);
  for (size_t i = 0; i < table->count; i++)
    if (table->rows[i].option.value)
      print_bash_case(stream, &table->rows[i].option);
  fputs("  *) [[ $word == -* ]] && words='", stream);
  for (size_t i = 0; i < table->count; i++)
    for (app_word word = {0}; app_next_spelling(&table->rows[i].option, &word);)
      if (word.length > 1)
        fprintf(stream, " --%.*s", word.length, word.text);
  fprintf(stream,
          "' ;;\n"
          "  esac\n"
          "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
          "}\n"
          "complete -o default -F _%s %s\n",
          program, program);
}

static void print_zsh_option(FILE *stream, const app_option *option, app_word spelling) {
  static const char *const actions[] = {[VALUE_OTHER] = " ",
                                        [VALUE_FILE] = "_files",
                                        [VALUE_FOLDER] = "_files -/",
                                        [VALUE_CHOICE] = "("};
  const char *joint = spelling.length == 1 ? "+" : "=";
  fprintf(stream, "  '%s%s%.*s%s[", option->repeatable ? "*" : "", app_dashes(spelling),
          spelling.length, spelling.text, option->value ? joint : "");
  print_summary(stream, option);
  fputc(']', stream);
  if (option->value)
    fprintf(stream, ":%s:%s", option->name, actions[kind_of(option)]);
  if (option->value && kind_of(option) == VALUE_CHOICE) {
    print_choices(stream, option);
    fputc(')', stream);
  }
  fputs("' \\\n", stream);
}

static void print_zsh(FILE *stream, const char *program, const app_table *table) {
  fprintf(stream, "#compdef %s\n_arguments -s -S \\\n", program);
  for (size_t i = 0; i < table->count; i++)
    for (app_word word = {0}; app_next_spelling(&table->rows[i].option, &word);)
      print_zsh_option(stream, &table->rows[i].option, word);
  fputs("  '*:file:_files'\n", stream);
}

static void print_fish(FILE *stream, const char *program, const app_table *table) {
  static const char *const actions[] = {[VALUE_OTHER] = " -x",
                                        [VALUE_FILE] = " -r",
                                        [VALUE_FOLDER] = " -x -a '(__fish_complete_directories)'",
                                        [VALUE_CHOICE] = " -x -a '"};
  for (size_t i = 0; i < table->count; i++) {
    const app_option *option = &table->rows[i].option;
    fprintf(stream, "complete -c %s", program);
    for (app_word word = {0}; app_next_spelling(option, &word);)
      fprintf(stream, " -%c '%.*s'", word.length == 1 ? 's' : 'l', word.length, word.text);
    if (option->value)
      fputs(actions[kind_of(option)], stream);
    if (option->value && kind_of(option) == VALUE_CHOICE) {
      print_choices(stream, option);
      fputc('\'', stream);
    }
    fputs(" -d '", stream);
    print_summary(stream, option);
    fputs("'\n", stream);
  }
}

void app_print_completion(const app_program *program, const app_table *table, app_shell shell,
                          FILE *stream) {
  if (shell == APP_SHELL_BASH)
    print_bash(stream, program->name, table);
  else if (shell == APP_SHELL_ZSH)
    print_zsh(stream, program->name, table);
  else
    print_fish(stream, program->name, table);
}
