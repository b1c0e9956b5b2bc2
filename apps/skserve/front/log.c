// Writes the log's lines of JSON.
#include "skserve/front/log.h"

#include "common/terminal.h"

#include <time.h>

void log_begin(const char *event) {
  struct timespec now;
  struct tm parts;
  char time[32] = "";
  timespec_get(&now, TIME_UTC);
  strftime(time, sizeof time, "%FT%T", gmtime_r(&now.tv_sec, &parts));
  fprintf(stderr, "{\"time\":\"%s.%03ldZ\",\"event\":\"%s\"", time, now.tv_nsec / 1000000, event);
}

void log_text(const char *name, const char *text) {
  fprintf(stderr, ",\"%s\":", name);
  app_print_json(stderr, text);
}

void log_end(void) {
  fputs("}\n", stderr);
}

void log_event(const char *event, int pid, const char *detail) {
  log_begin(event);
  if (pid)
    fprintf(stderr, ",\"pid\":%d", pid);
  log_text("detail", detail);
  log_end();
}
