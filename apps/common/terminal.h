// Standard error: messages, and a progress bar that they do not disturb. Any thread may call these.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

// Writes "PROGRAM: text" and a newline. The text is escaped as below.
void app_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Writes users' text with control characters and malformed UTF-8 as \xNN, safe for a terminal or
// a log.
void app_print_escaped(FILE *stream, const char *text);

// Writes users' text as a JSON string in printable ASCII, safe for a header too. A byte that is
// malformed UTF-8 becomes U+FFFD.
void app_print_json(FILE *stream, const char *text);

// The length in bytes of the first character of `text`, or 0 if it is malformed, a control
// character or the end.
size_t app_printable_length(const char *text);

// A bar appears once the work has taken a second, if standard error is a terminal. With a `total`
// it also counts the things that are done.
void app_progress_begin(size_t total);
void app_progress_show(double share);
void app_progress_end(void);

// Flushes standard output. If any of it was lost, says so and returns false.
bool app_finish_output(void);
