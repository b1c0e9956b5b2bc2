// Records the state of files, and later compares it with theirs.
#include "skserve/watch.h"

#include "os/file.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

// All zeros if there is no file.
static skr_file_info state_of(const char *path) {
  skr_file_info file;
  (void)skr_os_path_info(path, &file);
  return file;
}

static int compare_paths(const void *a, const void *b) {
  return strcmp(a, b);
}

void watch_add(watch_list *list, const char *path) {
  if (tfind(path, &list->index, compare_paths))
    return;
  char *copy = strdup(path);
  if (!copy || !tsearch(copy, &list->index, compare_paths)) {
    free(copy);
    list->incomplete = true;
    return;
  }
  const skr_file_info state = state_of(path);
  list->incomplete |= !app_bytes_append(&list->records, &state, sizeof state) ||
                      !app_bytes_append(&list->records, path, strlen(path) + 1);
}

bool watch_records_changed(const char *records, size_t size) {
  for (size_t at = 0; at < size;) {
    skr_file_info then;
    if (size - at <= sizeof then || !memchr(records + at + sizeof then, 0, size - at - sizeof then))
      return true;
    memcpy(&then, records + at, sizeof then);
    const char *path = records + at + sizeof then;
    const skr_file_info now = state_of(path);
    if (!skr_same_file(now.identity, then.identity) || now.size != then.size ||
        now.changed_ns != then.changed_ns)
      return true;
    at += sizeof then + strlen(path) + 1;
  }
  return false;
}

bool watch_changed(const watch_list *list) {
  return list->incomplete || watch_records_changed(list->records.data, list->records.size);
}

void watch_clear(watch_list *list) {
  tdestroy(list->index, free);
  free(list->records.data);
  *list = (watch_list){0};
}
