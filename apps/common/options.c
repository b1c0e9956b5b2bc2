// Finds options in a table, for names that come from arguments, queries or the environment.
#include "common/options.h"

#include "os/file.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  MAX_NAME_LENGTH = 63,    // a longer name gets no suggestion, which bounds the table below
  MAX_QUOTED_LENGTH = 200, // of a user's text in a message, so that the rest of the message fits
};

typedef struct app_row app_row;

bool app_fail(app_error *error, const char *format, ...) {
  app_error said; // the old text may be one of the arguments
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(said.text, sizeof said.text, format, arguments);
  va_end(arguments);
  memcpy(error->text, said.text, strlen(said.text) + 1);
  return false;
}

bool app_next_word(const char *words, app_word *word) {
  if (!words)
    return false;
  const char *next = word->text ? word->text + word->length : words;
  next += strspn(next, " |");
  *word = (app_word){next, (int)strcspn(next, " |")};
  return word->length > 0;
}

bool app_next_spelling(const app_option *option, app_word *word) {
  if (!word->text)
    return app_next_word(option->name, word);
  if (word->text == option->name)
    *word = (app_word){0};
  return app_next_word(option->spellings, word);
}

void app_table_add(app_table *table, const app_option *options, size_t count, void *base) {
  if (count > APP_COUNT_OF(table->rows) - table->count)
    abort(); // no input can cause this: the program has more options than a table holds
  for (size_t i = 0; i < count; i++)
    table->rows[table->count++] =
        (app_row){.option = options[i], .target = (char *)base + options[i].offset};
}

static app_row *find_row(app_table *table, app_word name) {
  for (size_t i = 0; i < table->count; i++)
    for (app_word word = {0}; app_next_spelling(&table->rows[i].option, &word);)
      if (word.length == name.length && memcmp(word.text, name.text, (size_t)name.length) == 0)
        return &table->rows[i];
  return NULL;
}

// ---- Suggestions

static int smaller(int a, int b) {
  return a < b ? a : b;
}

// How many letters must be added, dropped, changed or swapped with a neighbour: the restricted
// Damerau-Levenshtein distance. Only the last three rows of its table are kept.
static int edit_distance(app_word typed, app_word known) {
  int rows[3][MAX_NAME_LENGTH + 1];
  for (int i = 0; i <= known.length; i++) {
    int *row = rows[i % 3];
    const int *above = rows[(i + 2) % 3];
    for (int j = 0; j <= typed.length; j++) {
      if (!i || !j) {
        row[j] = i + j;
        continue;
      }
      const int letter = tolower((unsigned char)typed.text[j - 1]);
      row[j] =
          smaller(smaller(above[j], row[j - 1]) + 1, above[j - 1] + (letter != known.text[i - 1]));
      if (i > 1 && j > 1 && letter == known.text[i - 2] && typed.text[j - 2] == known.text[i - 1])
        row[j] = smaller(row[j], rows[(i + 1) % 3][j - 2] + 1);
    }
  }
  return rows[known.length % 3][typed.length];
}

// Twice the edit distance. A part of a name gets 3, which ranks it between one typo and two.
static int dissimilarity(app_word typed, app_word known) {
  const int typos = 2 * edit_distance(typed, known);
  const bool part = typed.length >= 3 &&
                    memmem(known.text, (size_t)known.length, typed.text, (size_t)typed.length);
  return part ? smaller(typos, 3) : typos;
}

// The spelling that is most like `name`. Its text is NULL if each needs more typos than about
// one in three letters.
static app_word suggest(const app_table *table, app_word name) {
  app_word best = {0};
  int bound = name.length > MAX_NAME_LENGTH ? 0 : 2 * ((name.length + 1) / 3) + 2;
  for (size_t i = 0; bound && i < table->count; i++)
    for (app_word word = {0}; app_next_spelling(&table->rows[i].option, &word);) {
      const int score = dissimilarity(name, word);
      if (score < bound) {
        bound = score;
        best = word;
      }
    }
  return best;
}

static bool fail_unknown(const app_table *table, const char *dashes, app_word name,
                         app_error *error) {
  const app_word best = suggest(table, name);
  app_fail(error, "unknown option %s%.*s", dashes, smaller(name.length, MAX_QUOTED_LENGTH),
           name.text);
  if (best.text)
    app_fail(error, "%s; did you mean %s%.*s?", error->text, *dashes ? app_dashes(best) : "",
             best.length, best.text);
  return false;
}

// ---- Setting

static app_word whole_word(const char *text) {
  return (app_word){text, (int)strnlen(text, MAX_QUOTED_LENGTH)};
}

static app_word before_equals(const char *text) {
  return (app_word){text, (int)strcspn(text, "=")};
}

// `dashes` and `name` are how the user called the option.
static bool set_row(app_row *row, const char *dashes, app_word name, const char *text,
                    app_error *error) {
  if (row->given && !row->option.repeatable && strcmp(row->given, text) != 0)
    return app_fail(error, "%s%.*s was given more than once, with different values", dashes,
                    name.length, name.text);
  row->given = text;
  return row->option.parse(&row->option, text, row->target, error) ||
         app_fail(error, "%s%.*s takes %s, not \"%.*s\"", dashes, name.length, name.text,
                  error->text, MAX_QUOTED_LENGTH, text);
}

bool app_table_set(app_table *table, const char *name, const char *text, app_error *error) {
  app_row *row = find_row(table, whole_word(name));
  return row ? set_row(row, "", whole_word(name), text ? text : "", error)
             : fail_unknown(table, "", whole_word(name), error);
}

// Copies `word` into `text`, as an option spells it or as a variable does.
static app_word respell(app_word word, bool as_variable, char text[MAX_QUOTED_LENGTH + 1]) {
  const int length = smaller(word.length, MAX_QUOTED_LENGTH);
  for (int i = 0; i < length; i++) {
    const int letter = (unsigned char)word.text[i];
    if (letter == '-' || letter == '_')
      text[i] = as_variable ? '_' : '-';
    else
      text[i] = (char)(as_variable ? toupper(letter) : tolower(letter));
  }
  text[length] = 0;
  return (app_word){text, length};
}

bool app_table_set_variable(app_table *table, const char *prefix, const char *assignment,
                            app_error *error) {
  char option[MAX_QUOTED_LENGTH + 1], meant[MAX_QUOTED_LENGTH + 1];
  const app_word variable = before_equals(assignment);
  const char *value = assignment + variable.length + 1;
  const app_word name = respell(before_equals(assignment + strlen(prefix)), false, option);
  app_row *row = find_row(table, name);
  if (row)
    return !*value || set_row(row, "", variable, value, error);
  app_fail(error, "unknown variable %.*s", smaller(variable.length, MAX_QUOTED_LENGTH),
           variable.text);
  const app_word best = suggest(table, name);
  if (best.text)
    app_fail(error, "%s; did you mean %s%s?", error->text, prefix, respell(best, true, meant).text);
  return false;
}

// ---- Arguments

typedef struct arguments {
  char **next, **end;
} arguments;

// `attached` is a value within the option's own argument, or NULL.
static bool parse_value(app_row *row, const char *dashes, app_word name, char *attached,
                        arguments *rest, app_error *error) {
  if (!row->option.value)
    return set_row(row, dashes, name, attached ? attached : "", error);
  if (!attached && rest->next == rest->end)
    return app_fail(error, "%s%.*s needs a value: %s", dashes, name.length, name.text,
                    row->option.value);
  char *value = attached ? attached : *rest->next++;
  if (strcmp(row->option.value, "FILE") == 0 || strcmp(row->option.value, "DIR") == 0)
    skr_os_use_slashes(value);
  return set_row(row, dashes, name, value, error);
}

static bool parse_long(app_table *table, char *text, arguments *rest, app_error *error) {
  const app_word name = before_equals(text);
  app_row *row = name.length > 1 ? find_row(table, name) : NULL;
  if (!row)
    return fail_unknown(table, "--", name, error);
  return parse_value(row, "--", name, text[name.length] ? text + name.length + 1 : NULL, rest,
                     error);
}

static bool parse_short(app_table *table, char *text, arguments *rest, app_error *error) {
  // "-output" is a typo, and must not write a file named "utput".
  if (before_equals(text).length > 1 && find_row(table, before_equals(text)))
    return fail_unknown(table, "-", before_equals(text), error);
  for (char *letter = text; *letter; letter++) {
    const app_word name = {letter, 1};
    app_row *row = find_row(table, name);
    if (!row)
      return fail_unknown(table, "-", before_equals(text), error);
    if (row->option.value)
      return parse_value(row, "-", name, letter[1] ? letter + 1 + (letter[1] == '=') : NULL, rest,
                         error);
    if (!parse_value(row, "-", name, NULL, rest, error))
      return false;
  }
  return true;
}

bool app_parse_arguments(app_table *table, int argc, char **argv, int *operand_count,
                         app_error *error) {
  *operand_count = 0;
  bool options_ended = false;
  for (arguments rest = {argv + (argc > 0), argv + argc}; rest.next < rest.end;) {
    char *argument = *rest.next++;
    if (options_ended || argument[0] != '-' || !argument[1])
      skr_os_use_slashes(argv[++*operand_count] = argument); // every operand is a path
    else if (strcmp(argument, "--") == 0)
      options_ended = true;
    else if (argument[1] == '-' ? !parse_long(table, argument + 2, &rest, error)
                                : !parse_short(table, argument + 1, &rest, error))
      return false;
  }
  return true;
}
