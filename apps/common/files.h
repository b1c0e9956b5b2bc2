// Reading files, and finding the documents in a folder.
#pragma once

#include "common/options.h"

// All zeros is empty; free(data) ends it.
typedef struct app_bytes {
  char *data; // with a zero byte after the last
  size_t size, capacity;
} app_bytes;

// Both return false if there is no memory.
bool app_bytes_reserve(app_bytes *bytes, size_t more);
bool app_bytes_append(app_bytes *bytes, const void *more, size_t size);

// Makes room for one more in a growing array of `count` items. `items` points to its pointer.
bool app_make_room(void *items, size_t *capacity, size_t count, size_t item_size);

// Appends a file, or with "-" standard input. More than `max_bytes` bytes is an error that points
// to
// --max-input.
bool app_read_file(const char *path, uint64_t max_bytes, app_bytes *bytes, app_error *error);

// "standard input" for "-".
const char *app_input_name(const char *path);

// The length of `path` without a last ".svg", ".svgz" or ".svg.gz" in any case.
size_t app_stem_length(const char *path);
bool app_is_svg_name(const char *path);

// The first `length` bytes of `name`, in `folder`, with `ending`. Free it; NULL means no memory.
char *app_join_path(const char *folder, const char *name, size_t length, const char *ending);

// Whether two paths lead to one file that exists.
bool app_same_file(const char *a, const char *b);

bool app_is_folder(const char *path);

// Whether the folder that an option names is there.
bool app_check_folder(const char *option, const char *path, app_error *error);

// Creates a folder, or only those above `path`, where they are missing.
bool app_make_folder(const char *path, app_error *error);
bool app_make_parents(const char *path, app_error *error);

// `relative` is the end of `path`, from below the folder that is walked. If a folder cannot be
// read, `error` is errno; otherwise it is 0. Return false to end the walk.
typedef bool (*app_visitor)(void *user, const char *path, const char *relative, int error);

// Visits each file with an SVG's name in and under `folder`, in the order of their names. Hidden
// files and folders, links to folders, pipes and devices are passed over. Returns false if the
// visitor did.
bool app_walk_documents(const char *folder, app_visitor visit, void *user);

// Likewise, for the files whose own names are `wanted`.
bool app_walk_files(const char *folder, bool (*wanted)(const char *name), app_visitor visit,
                    void *user);
