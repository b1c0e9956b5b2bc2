// Confinement on macOS, which has neither Landlock nor seccomp. As on a Linux without them, the
// rules for files do nothing, and the service starts only when it is told to do without.
#include "skserve/os/call_filter.h"
#include "skserve/os/file_rules.h"

file_rules file_rules_begin(void) {
  return (file_rules){.ruleset = -1};
}

void file_rules_allow_reading(const file_rules *self, const char *path) {
  (void)self, (void)path;
}

void file_rules_allow_converters(const file_rules *self) {
  (void)self;
}

void file_rules_allow_opencl(const file_rules *self) {
  (void)self;
}

bool file_rules_enforce(file_rules *self, app_error *error) {
  (void)self, (void)error;
  return true;
}

bool file_rules_deny(const char *path) {
  (void)path;
  return false;
}

bool call_filter_enforce(call_level level, app_error *error) {
  (void)level;
  return app_fail(error, "this system has no seccomp");
}
