// Notices that files have changed since they were read.
#pragma once

#include "common/files.h"

// Paths, each with the state of its file. All zeros is an empty list.
typedef struct watch_list {
  struct watched_path *paths;
  size_t count, capacity;
  void *index;     // a tsearch() tree of the paths, which owns them
  bool incomplete; // a path is missing for lack of memory, so the list always counts as changed
} watch_list;

// Adds a path, whether or not a file is there. Call it before reading the file, so that a change
// during the read is noticed. It is an skr_file_callback, with a `watch_list`.
void watch_add(void *list, const char *path);

// Whether any file has been written, replaced, created or removed since its path was added.
bool watch_changed(const watch_list *list);

// Leaves the list empty.
void watch_clear(watch_list *list);
