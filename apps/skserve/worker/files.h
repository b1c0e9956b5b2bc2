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
  app_bytes asset;    // the last one that was supplied to the library
} document_files;

// Starts with the document's own file, and sets the callbacks in the options that will load it.
void document_files_begin(document_files *self, const service_config *config, const char *folder,
                          const char *path, skr_document_options *options);

// A digest of all that has been read so far.
digest document_files_digest(const document_files *self);

void document_files_clear(document_files *self);
