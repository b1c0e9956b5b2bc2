// --help and the manual page.
#include "common/program.h"

#include <skrender/base.h>

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { WIDTH = 80, HELP_COLUMN = 30 }; // a terminal's, and where an option's help begins

// As app_next_word(), for lines.
static bool next_line(const char *lines, app_word *line) {
  const char *next = line->text ? line->text + line->length + 1 : lines;
  *line = (app_word){next, (int)strcspn(next, "\n")};
  return next[line->length];
}

// Finds the spelling at `place` in the order that help shows them: single letters first.
static bool next_spelling_shown(const app_option *option, int place, app_word *spelling) {
  for (int letters = 1; letters >= 0; letters--)
    for (*spelling = (app_word){0}; app_next_spelling(option, spelling);)
      if ((spelling->length == 1) == letters && place-- == 0)
        return true;
  return false;
}

const char *app_option_help(const app_option *option, char text[APP_HELP_SIZE]) {
  if (!option->initial)
    return option->help;
  const uint64_t initial = *option->initial;
  const int shift = initial % (1 << 30) == 0 ? 30 : initial % (1 << 20) == 0 ? 20 : 0;
  char amount[32] = "none";
  if (initial != UINT64_MAX)
    snprintf(amount, sizeof amount, "%" PRIu64 "%s", initial >> shift,
             shift == 30 ? "G"
             : shift     ? "M"
                         : "");
  snprintf(text, APP_HELP_SIZE, "Maximum number of %s. The default is %s", option->help, amount);
  return text;
}

static app_word help_of(const app_option *option, char text[APP_HELP_SIZE]) {
  const char *help = app_option_help(option, text);
  return (app_word){help, (int)strlen(help)};
}

// ---- Help

// Wraps `text` between `indent` and WIDTH. The line already has `column` characters, and if those
// reach the indent, the text begins on the next line.
static void print_wrapped(FILE *stream, app_word text, int column, int indent) {
  const char *end = text.text + text.length;
  for (const char *word = text.text; word < end;) {
    const int length = (int)strcspn(word, " \n");
    if (column + 1 + length > WIDTH || (word == text.text && column && column + 2 > indent)) {
      fputc('\n', stream);
      column = 0;
    }
    column += fprintf(stream, "%*s%.*s", column <= indent ? indent - column : 1, "", length, word);
    word += length + 1;
  }
  fputc('\n', stream);
}

static void print_option(FILE *stream, const app_option *option) {
  if (option->section)
    fprintf(stream, "\n%s:\n", option->section);
  int column = 0;
  app_word word;
  for (int i = 0; next_spelling_shown(option, i, &word); i++)
    column +=
        fprintf(stream, "%s%s%.*s", i ? ", " : "  ", app_dashes(word), word.length, word.text);
  if (option->value)
    column += fprintf(stream, " %s", option->value);
  print_wrapped(stream, help_of(option, (char[APP_HELP_SIZE]){0}), column, HELP_COLUMN);
}

void app_print_help(const app_program *program, const app_table *table, FILE *stream) {
  fprintf(stream, "%s: %s\n\n", program->name, program->summary);
  for (app_word line = {0}; next_line(program->usage, &line);)
    fprintf(stream, "%s %s %.*s\n", line.text == program->usage ? "Usage:" : "      ",
            program->name, line.length, line.text);
  for (app_word line = {0}; next_line(program->description, &line);) {
    fputc('\n', stream);
    print_wrapped(stream, line, 0, 0);
  }
  for (size_t i = 0; i < table->count; i++)
    print_option(stream, &table->rows[i].option);
  fputs("\nExamples:\n", stream);
  bool command = false;
  for (app_word line = {0}; next_line(program->examples, &line); command = !command)
    fprintf(stream, "  %s%.*s\n", command ? "  " : "", line.length, line.text);
  fputs("\nExit status:\n", stream);
  for (app_word line = {0}; next_line(program->exit_status, &line);)
    print_wrapped(stream, line, 0, 2);
}

// ---- The manual page

static void print_roff(FILE *stream, app_word text) {
  for (int i = 0; i < text.length; i++) {
    const char letter = text.text[i];
    if (letter == '-' || letter == '\\')
      fputs(letter == '-' ? "\\-" : "\\e", stream);
    else if (letter == '\'')
      fputs("\\(aq", stream);
    else
      fprintf(stream, "%s%c", letter == '.' && !i ? "\\&" : "", letter);
  }
}

static void print_roff_lines(FILE *stream, const char *lines, const char *before,
                             const char *between) {
  for (app_word line = {0}; next_line(lines, &line);) {
    fprintf(stream, "%s%s", line.text == lines ? "" : between, before);
    print_roff(stream, line);
    fputc('\n', stream);
  }
}

static void print_roff_option(FILE *stream, const app_option *option) {
  if (option->section)
    fprintf(stream, ".SS %s\n", option->section);
  fputs(".TP\n", stream);
  app_word word;
  for (int i = 0; next_spelling_shown(option, i, &word); i++) {
    fprintf(stream, "%s\\fB%s", i ? ", " : "", word.length == 1 ? "\\-" : "\\-\\-");
    print_roff(stream, word);
    fputs("\\fR", stream);
  }
  if (option->value)
    fprintf(stream, " \\fI%s\\fR", option->value);
  fputc('\n', stream);
  print_roff(stream, help_of(option, (char[APP_HELP_SIZE]){0}));
  fputs(".\n", stream);
}

void app_print_manual(const app_program *program, const app_table *table, FILE *stream) {
  fputs(".TH ", stream);
  for (const char *letter = program->name; *letter; letter++)
    fputc(toupper((unsigned char)*letter), stream);
  fprintf(stream, " 1 %s \"skrender %s\" \"User Commands\"\n.nh\n.ad l\n", APP_RELEASE_DATE,
          skr_version());
  fprintf(stream, ".SH NAME\n%s \\- %s\n.SH SYNOPSIS\n", program->name, program->summary);
  char name[64];
  snprintf(name, sizeof name, ".B %s\n", program->name);
  print_roff_lines(stream, program->usage, name, ".br\n");
  fputs(".SH DESCRIPTION\n", stream);
  print_roff_lines(stream, program->description, "", ".PP\n");
  fputs(".SH OPTIONS\n", stream);
  for (size_t i = 0; i < table->count; i++)
    print_roff_option(stream, &table->rows[i].option);
  fputs(".SH EXIT STATUS\n", stream);
  print_roff_lines(stream, program->exit_status, "", ".PP\n");
  fputs(".SH EXAMPLES\n", stream);
  bool command = false;
  for (app_word line = {0}; next_line(program->examples, &line); command = !command) {
    fputs(command ? ".B " : ".TP\n", stream);
    print_roff(stream, line);
    fputc('\n', stream);
  }
}
