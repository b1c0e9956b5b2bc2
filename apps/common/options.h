// Option tables. A row says once how an option is spelled, parsed and explained; command lines,
// query strings, environment variables, help and shell completion all read the same rows.
//
//   app_table table = {0};
//   app_table_add(&table, own_rows, count, &own_struct);
//   app_table_add_settings(&table, &settings, APP_PICTURE); // common/settings.h
//   app_parse_arguments(&table, argc, argv, &operand_count, &error);
//   app_table_set(&table, "width", "640", &error);
//
// An option that is given twice with different values is an error, unless it is repeatable.
// Values are not copied: text that an option keeps must outlast the struct that it is kept in.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define APP_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Why something was refused. It may quote a user's text as it came: escape it where it is shown.
typedef struct app_error {
  char text[1280];
} app_error;

// Sets the text, and returns false.
bool app_fail(app_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

typedef struct app_option app_option;

// Stores what `text` means in `target`. A failure says what was expected, such as "a whole number
// from 1 to 100"; the table adds the option's name and the text.
typedef bool (*app_parser)(const app_option *option, const char *text, void *target,
                           app_error *error);

struct app_option {
  const char *name;      // without dashes
  const char *spellings; // others, between spaces, or NULL; a single letter takes a single dash
  const char *value;     // what help calls the value, or its choices as "a|b"; NULL for a flag
  app_parser parse;
  size_t offset;           // of the target, in the struct that the row was added with
  const char *help;        // one or two sentences, without the last full stop
  double low, high;        // the range of a number
  const uint64_t *initial; // of a limit, whose `help` says only what it counts
  bool repeatable;         // its parser adds up what it is given, as that of a list does
  const char *section;     // the heading in help, on the first row under it
};

// A list that an option adds to each time it is given.
typedef struct app_list {
  const char *items[64];
  size_t count;
} app_list;

// Parsers, and the types of their targets.
#define APP_PARSER(name)                                                                           \
  bool name(const app_option *option, const char *text, void *target, app_error *error)
APP_PARSER(app_parse_flag);    // bool; "", "true", "yes" or "1", or "false", "no" or "0"
APP_PARSER(app_parse_text);    // const char *
APP_PARSER(app_parse_list);    // app_list
APP_PARSER(app_parse_count);   // uint32_t from `low` to `high`
APP_PARSER(app_parse_number);  // double from `low` to `high`
APP_PARSER(app_parse_amount);  // uint64_t; "64M" and "2GiB" count in 1024s; or "none"
APP_PARSER(app_parse_seconds); // double; "2.5", "2.5s" or "300ms"; "none" is 0
APP_PARSER(app_parse_choice);  // an enum: the place of the word in `value`

// Reads a finite decimal number. Returns what follows it, or NULL if there is none.
const char *app_read_number(const char *text, double *number);

// All zeros is an empty table.
typedef struct app_table {
  size_t count;
  struct app_row {
    app_option option;
    void *target;
    const char *given; // the text that it was last set to, or NULL
  } rows[128];
} app_table;

// The rows' values go into `base`.
void app_table_add(app_table *table, const app_option *options, size_t count, void *base);

// Sets an option by any of its spellings, without dashes. An unknown name gets a suggestion. A
// NULL `text` is "".
bool app_table_set(app_table *table, const char *name, const char *text, app_error *error);

// Takes "--name value", "--name=value", "-n value", "-nvalue" and "-abc", before or after the
// operands, up to "--". The operands are moved to argv[1] and on, and counted.
bool app_parse_arguments(app_table *table, int argc, char **argv, int *operand_count,
                         app_error *error);

// Sets an option from a "NAME=value" of the environment: with the prefix "SKSERVE_",
// SKSERVE_MAX_DEPTH is max-depth. An empty value sets nothing, and an unknown name is an error.
bool app_table_set_variable(app_table *table, const char *prefix, const char *assignment,
                            app_error *error);

typedef struct app_word {
  const char *text; // not terminated
  int length;
} app_word;

// Steps through words between spaces or bars. Start from all zeros; returns false after the last.
bool app_next_word(const char *words, app_word *word);

// Likewise, through an option's name and then its other spellings.
bool app_next_spelling(const app_option *option, app_word *word);

static inline const char *app_dashes(app_word spelling) {
  return spelling.length == 1 ? "-" : "--";
}
