// Spells out the command that accepts a change: this run's own, with --accept added.
#include "skdiff/report/report.h"

#include "common/terminal.h"

#include <stdlib.h>
#include <string.h>

static bool is_printable(const char *text) {
  for (size_t length = 0; *text; text += length)
    if (!(length = app_printable_length(text)))
      return false;
  return true;
}

static bool append(app_bytes *line, const char *text) {
  return app_bytes_append(line, text, strlen(text));
}

// Double quotes are used where they are safe, since Windows' shells read them too. Single quotes
// are POSIX's, and $'...' is for bytes that cannot be shown.
static bool append_word(app_bytes *line, const char *word) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                              "-_./:=@+";
  const bool printable = is_printable(word);
  const char *opening = printable ? "'" : "$'";
  if (*word && !word[strspn(word, plain)])
    opening = "";
  else if (printable && !strpbrk(word, "\"$`\\!"))
    opening = "\"";
  bool fine = append(line, line->size ? " " : "") && append(line, opening);
  for (const char *at = word; fine && *at; at++) {
    char spelled[8] = {*at};
    if (!printable && !strchr(plain, *at))
      snprintf(spelled, sizeof spelled, "\\x%02x", (unsigned char)*at);
    else if (*at == '\'' && *opening == '\'')
      snprintf(spelled, sizeof spelled, "'\\''");
    fine = append(line, spelled);
  }
  return fine && append(line, opening + !printable);
}

// How many arguments to leave out, from this one on. Those that say what this run accepts would
// make the command accept more than it says, and those that name a report only make it long.
static size_t arguments_to_skip(const char *argument) {
  static const char *const names[] = {"--update", "--prune",  "--review", "--accept", "--port",
                                      "--html",   "--report", "--json",   "--junit",  "--markdown"};
  enum { FLAG_COUNT = 3 };
  const size_t length = strcspn(argument, "=");
  for (size_t i = 0; i < APP_COUNT_OF(names); i++)
    if (strlen(names[i]) == length && strncmp(argument, names[i], length) == 0)
      return i < FLAG_COUNT || argument[length] ? 1 : 2;
  return 0;
}

// The new options come before any "--", after which they would be taken for files.
char *accept_command(const run_report *report, const test_case *test) {
  char **next = report->options->arguments;
  app_bytes line = {0};
  bool fine = append_word(&line, "skdiff");
  for (next += *next != NULL; fine && *next && strcmp(*next, "--") != 0;) {
    const size_t skipped = arguments_to_skip(*next);
    fine = skipped || append_word(&line, *next);
    next += skipped == 2 && next[1] ? 2 : 1;
  }
  fine = fine && (test ? append_word(&line, "--accept") && append_word(&line, test->name)
                       : append_word(&line, "--update"));
  if (test ? !test->paths[ACTUAL] : count_outcome(report->list, OUTCOME_REMOVED) > 0)
    fine = fine && append_word(&line, "--prune");
  for (; fine && *next; next++)
    fine = append_word(&line, *next);
  if (fine)
    return line.data;
  free(line.data);
  return NULL;
}
