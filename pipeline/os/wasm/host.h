// What a WebAssembly module imports from the program that runs it, under the name "skrender".
// bindings/node/src/wasm-imports.ts supplies these. In a browser no file exists.
//
// A call that fails returns the negative of one of WASI's error numbers.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define HOST(name) __attribute__((import_module("skrender"), import_name(#name))) host_##name

typedef struct host_file_info {
  uint64_t kind; // an skr_file_kind
  uint64_t device, inode, size, changed_ns;
} host_file_info;

double HOST(now)(void); // in milliseconds, on a clock that never goes back

int HOST(stat)(const char *path, host_file_info *info);
int HOST(fstat)(int file, host_file_info *info);

// `flags` are skr_open_flags. Returns the file's number.
int HOST(open)(const char *path, int flags);
void HOST(close)(int file);

// An offset of -1 reads on from the last read. Returns the number of bytes.
int HOST(read)(int file, void *bytes, size_t size, double offset);

// Each of these gives a list of texts, with a zero byte after each, and returns its size. The list
// is stored only if it fits. Paths have '/' between their parts.
int HOST(real_path)(const char *path, char *list, size_t room);
int HOST(list_folder)(const char *path, char *list, size_t room); // sorted by their bytes
int HOST(font_folders)(const char *unused, char *list, size_t room);
