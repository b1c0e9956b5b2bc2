#include "skserve/worker/watch.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct watched_path {
  char *path;
  struct stat file; // all zeros if there was none
} watched_path;

static struct stat state_of(const char *path) {
  struct stat file;
  return stat(path, &file) == 0 ? file : (struct stat){0};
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

// This compares ctime, since programs such as cp -p and rsync set mtime back.
bool watch_changed(const watch_list *list) {
  for (size_t i = 0; i < list->count; i++) {
    const struct stat then = list->paths[i].file, now = state_of(list->paths[i].path);
    if (now.st_dev != then.st_dev || now.st_ino != then.st_ino || now.st_size != then.st_size ||
        now.st_ctim.tv_sec != then.st_ctim.tv_sec || now.st_ctim.tv_nsec != then.st_ctim.tv_nsec)
      return true;
  }
  return list->incomplete;
}

void watch_clear(watch_list *list) {
  tdestroy(list->index, free);
  free(list->paths);
  *list = (watch_list){0};
}
