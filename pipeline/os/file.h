// Reading files and folders. Paths are UTF-8, with '/' between their parts; Windows also takes
// backslashes and drive letters. A call that fails leaves the cause in errno.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SKR_PATH_BYTES = 4096 }; // of the longest path, with its zero byte

// An open file is a descriptor of the C library.
enum { SKR_NO_FILE = -1, SKR_STANDARD_INPUT, SKR_STANDARD_OUTPUT, SKR_STANDARD_ERROR };

typedef enum skr_file_kind {
  SKR_FILE_UNKNOWN,
  SKR_FILE_REGULAR,
  SKR_FILE_FOLDER,
  SKR_FILE_LINK,    // a symbolic link, which only a folder's entry can be
  SKR_FILE_SPECIAL, // a device, a pipe or a socket
} skr_file_kind;

// Two paths lead to the same file if their identities are equal.
typedef struct skr_file_identity {
  uint64_t device, inode;
} skr_file_identity;

typedef struct skr_file_info {
  skr_file_kind kind;
  skr_file_identity identity;
  uint64_t size;
  // When anything about it last changed. Unlike the time of writing, `cp -p` cannot set it back.
  uint64_t changed_ns;
} skr_file_info;

static inline bool skr_same_file(skr_file_identity a, skr_file_identity b) {
  return a.device == b.device && a.inode == b.inode;
}

// ---- Paths

// Follows symbolic links. After a failure `*info` is all zeros.
bool skr_os_path_info(const char *path, skr_file_info *info);

bool skr_os_can_read(const char *path);

bool skr_os_is_absolute(const char *path);

// The length of all before the path's last part: its folder, with the last separator.
size_t skr_os_folder_length(const char *path);

// Turns the system's other separators, if it has any, into '/'.
void skr_os_use_slashes(char *path);

// For a path that a document names. On Windows, merely looking a path up can open a device, or log
// in to another machine with the user's credentials. There this is false for such a path, unless it
// lies under `folder`, which the user chose, and which may be NULL.
bool skr_os_is_safe_to_look_up(const char *path, const char *folder);

// The absolute path of a file that exists, with no link, "." or ".." in it.
bool skr_os_real_path(const char *path, char real[SKR_PATH_BYTES]);

// ---- Files

typedef enum skr_open_flags {
  SKR_OPEN_PLAIN = 0,
  SKR_OPEN_NO_WAIT = 1, // a pipe with no writer opens at once
  SKR_OPEN_NO_LINK = 2, // it fails if the path's last part is a symbolic link
} skr_open_flags;

// Opens a file, or a folder, for reading. Returns SKR_NO_FILE on failure.
int skr_os_open(const char *path, skr_open_flags flags);
void skr_os_close(int file);

// After a failure `*info` is all zeros.
bool skr_os_file_info(int file, skr_file_info *info);

// Each returns the number of bytes read, which is 0 at the end and -1 on failure. The first waits
// until there are some; a signal that is caught ends the wait with EINTR.
ptrdiff_t skr_os_read(int file, void *bytes, size_t size);
ptrdiff_t skr_os_read_at(int file, void *bytes, size_t size, uint64_t offset);

// Reads as much of a small file as fits into `text` before a zero byte, and returns the number of
// bytes. A failure gives -1 and an empty text.
ptrdiff_t skr_os_read_text(const char *path, char *text, size_t room);

// Maps a whole regular file for reading. Returns NULL on failure.
const void *skr_os_map(const char *path, size_t *size);
void skr_os_unmap(const void *start, size_t size);

// ---- Folders

// It fails if the folder is there already, or if its parent is not.
bool skr_os_make_one_folder(const char *path);

// Creates a folder, and those above it, where they are missing.
bool skr_os_make_folders(const char *path);

// Return false to end the listing.
typedef bool (*skr_entry_callback)(void *user, const char *name, skr_file_kind kind);

// Reports a folder's entries in the order of their names' bytes, so that no result depends on the
// file system. Hidden ones, whose names begin with a dot, are passed over. Returns false only if
// the folder cannot be read.
bool skr_os_list_folder(const char *path, skr_entry_callback callback, void *user);
