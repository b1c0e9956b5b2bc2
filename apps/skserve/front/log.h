// The log: one JSON object a line, on standard error.
#pragma once

#include <stdio.h>

// Begins a line with its time and event. Add members to stderr, each after a comma.
void log_begin(const char *event);
void log_text(const char *name, const char *text);
void log_end(void);

// A whole line. `pid` is a worker's, or 0.
void log_event(const char *event, int pid, const char *detail);
