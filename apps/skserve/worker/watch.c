// Records the state of files, and later compares it with theirs.
#include "skserve/worker/watch.h"

#include "os/file.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct watched_path {
  char *path;
  skr_file_info file; // all zeros if there was none
} watched_path;

static skr_file_info state_of(const char *path) {
  skr_file_info file;
  (void)skr_os_path_info(path, &file);
  return file;
}

static int compare_paths(const void *a, const void *b) {
  return strcmp(a, b);
}

void watch_add(void *list, const char *path) {
  watch_list *self = list;
  if (tfind(path, &self->index, compare_paths))
    return;
  char *copy = strdup(path);
  if (copy && app_make_room(&self->paths, &self->capacity, self->count, sizeof *self->paths) &&
      tsearch(copy, &self->index, compare_paths)) {
    self->paths[self->count++] = (watched_path){.path = copy, .file = state_of(path)};
  } else {
    free(copy);
    self->incomplete = true;
  }
}

bool watch_changed(const watch_list *list) {
  for (size_t i = 0; i < list->count; i++) {
    const skr_file_info then = list->paths[i].file, now = state_of(list->paths[i].path);
    if (!skr_same_file(now.identity, then.identity) || now.size != then.size ||
        now.changed_ns != then.changed_ns)
      return true;
  }
  return list->incomplete;
}

void watch_clear(watch_list *list) {
  tdestroy(list->index, free);
  free(list->paths);
  *list = (watch_list){0};
}
