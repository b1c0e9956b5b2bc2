// Notices that files have changed since they were read. A worker watches the files of its parsed
// documents, and passes the list to the front, which watches them for its cached replies.
#pragma once

#include "common/files.h"

// Paths, each with the state of its file. All zeros is an empty list.
typedef struct watch_list {
  app_bytes records; // in turn, an skr_file_info and a path with its zero byte
  void *index;       // a tsearch() tree of copies of the paths
  bool incomplete;   // a path is missing for lack of memory, so the list always counts as changed
} watch_list;

// Adds a path, whether or not a file is there. Call it before reading the file, so that a change
// during the read is noticed.
void watch_add(watch_list *list, const char *path);

// Whether any file has been written, replaced, created or removed since its path was added.
bool watch_changed(const watch_list *list);

// The same for a list's records. Malformed ones count as changed.
bool watch_records_changed(const char *records, size_t size);

// Leaves the list empty.
void watch_clear(watch_list *list);
