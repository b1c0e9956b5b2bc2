// What the files of this folder share: paths in Windows' own form, and its errors as errno.
#pragma once

#include "os/file.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// Others may read, write, rename and delete a file that is open here, as on POSIX.
enum { SKR_SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

// An absolute path in UTF-16, with no "." or "..". Its prefix tells Windows to take it literally,
// which also lifts the limit of 260 characters:
//
//   \\?\C:\folder\file   \\?\UNC\server\share\file   \\.\device
typedef struct skr_wide_path {
  wchar_t text[SKR_PATH_BYTES];
} skr_wide_path;

// It works on the text alone, and touches no disk or network.
bool skr_widen_path(const char *path, skr_wide_path *wide);

// The way back, to "C:/folder/file" or "//server/share/file".
bool skr_narrow_path(const wchar_t *wide, char path[SKR_PATH_BYTES]);

bool skr_is_device_path(const skr_wide_path *path);

// Follows every link and junction, and gives each part its long name in its true case.
bool skr_resolve_wide_path(skr_wide_path *path);

// Opens an existing file or folder. On failure it sets errno and gives INVALID_HANDLE_VALUE.
HANDLE skr_open_wide_path(const skr_wide_path *path, DWORD access, DWORD flags);

// Wraps a handle in a descriptor, which then owns it. A failure is passed on as SKR_NO_FILE.
int skr_descriptor_of(HANDLE handle);
HANDLE skr_handle_of(int file);

// Sets errno from GetLastError(), and returns false.
bool skr_fail_with_last_error(void);
