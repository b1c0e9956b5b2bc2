// The files that a served document is made from. While it loads they are gathered twice over: their
// paths tell when it must be parsed again, and their contents go into its ETags.
#pragma once

#include "skserve/config.h"
#include "skserve/watch.h"

typedef struct document_files {
  const service_config *config;
  const char *folder; // where relative URLs are looked for first
  watch_list paths;   // every path that was tried
  hasher contents;    // every file that was read
  bool loaded;        // an edit may read a file again, which then need not be hashed
  size_t loaded_size; // of the records of `paths` then
  app_bytes asset;    // the last one that was supplied to the library
} document_files;

// Starts with the document's own file, and sets the callbacks in the options that will load it.
void document_files_begin(document_files *self, const service_config *config, const char *folder,
                          const char *path, skr_document_options *options);

// A digest of all that the document has read while it loaded.
digest document_files_end(document_files *self);

// Whether it has tried further files since, as an animated link does.
static inline bool document_files_grew(const document_files *self) {
  return self->paths.records.size != self->loaded_size;
}

void document_files_clear(document_files *self);
