// Writes to a temporary file beside the output, and renames it once it is whole. Until then the
// file is marked for deletion, so Windows removes it however the process ends.
#include "os/output.h"

#include "os/clock.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <io.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  LARGEST_WRITE = 1 << 30,
  // Virus scanners and indexers open new files for a moment, and meanwhile they cannot be renamed.
  RENAME_TRIES = 20,
  RENAME_PAUSE_MS = 25,
};

void skr_os_abandon_outputs(void) {}

static bool mark_for_deletion(int file, bool deleted) {
  FILE_DISPOSITION_INFO disposition = {.DeleteFile = deleted};
  return SetFileInformationByHandle(skr_handle_of(file), FileDispositionInfo, &disposition,
                                    sizeof disposition) ||
         skr_fail_with_last_error();
}

// Who may use a file, for the caller to free. It stays NULL where the file system keeps no such
// list.
static bool read_permissions(const skr_wide_path *path, void **permissions) {
  DWORD size = 0;
  if (GetFileSecurityW(path->text, DACL_SECURITY_INFORMATION, NULL, 0, &size) ||
      GetLastError() == ERROR_NOT_SUPPORTED || GetLastError() == ERROR_INVALID_FUNCTION)
    return true;
  if (GetLastError() != ERROR_INSUFFICIENT_BUFFER)
    return skr_fail_with_last_error();
  *permissions = malloc(size);
  return *permissions &&
         (GetFileSecurityW(path->text, DACL_SECURITY_INFORMATION, *permissions, size, &size) ||
          skr_fail_with_last_error());
}

static bool open_temporary(skr_os_output *output, const skr_wide_path *target, void *permissions) {
  static atomic_uint count;
  char name[SKR_PATH_BYTES];
  skr_wide_path temporary;
  if (!skr_narrow_path(target->text, output->target))
    return false;
  if (snprintf(name, sizeof name, "%.*s.skrender-%lu-%u-%llx.tmp",
               (int)skr_os_folder_length(output->target), output->target, GetCurrentProcessId(),
               count++, (unsigned long long)(skr_now_ms() * 1e6)) >= SKR_PATH_BYTES) {
    errno = ENAMETOOLONG;
    return false;
  }
  if (!skr_widen_path(name, &temporary))
    return false;
  SECURITY_ATTRIBUTES security = {.nLength = sizeof security, .lpSecurityDescriptor = permissions};
  HANDLE handle = CreateFileW(temporary.text, GENERIC_WRITE | DELETE, SKR_SHARE_ALL, &security,
                              CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
  if (handle == INVALID_HANDLE_VALUE)
    return skr_fail_with_last_error();
  memcpy(output->temporary, name, sizeof name);
  output->file = skr_descriptor_of(handle);
  if (output->file == SKR_NO_FILE)
    return false;
  (void)mark_for_deletion(output->file, true); // failing that, closing the output removes it
  return true;
}

static bool replace_existing(skr_os_output *output, skr_wide_path *target, DWORD attributes) {
  if (attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY)) {
    errno = attributes & FILE_ATTRIBUTE_DIRECTORY ? EISDIR : EACCES;
    return false;
  }
  void *permissions = NULL;
  const bool opened =
      (!(attributes & FILE_ATTRIBUTE_REPARSE_POINT) || skr_resolve_wide_path(target)) &&
      read_permissions(target, &permissions) && open_temporary(output, target, permissions);
  free(permissions);
  return opened;
}

bool skr_os_output_open(skr_os_output *output, const char *path) {
  output->target[0] = output->temporary[0] = 0;
  output->borrowed = strcmp(path, "-") == 0;
  output->file = output->borrowed ? SKR_STANDARD_OUTPUT : SKR_NO_FILE;
  skr_wide_path target;
  if (output->borrowed || !skr_widen_path(path, &target))
    return output->borrowed;
  if (skr_is_device_path(&target)) {
    output->file = skr_descriptor_of(skr_open_wide_path(&target, GENERIC_WRITE, 0));
    return output->file != SKR_NO_FILE;
  }
  const DWORD attributes = GetFileAttributesW(target.text);
  if (attributes != INVALID_FILE_ATTRIBUTES)
    return replace_existing(output, &target, attributes);
  (void)skr_fail_with_last_error();
  return errno == ENOENT && path[skr_os_folder_length(path)] &&
         open_temporary(output, &target, NULL);
}

// It goes past the C library, which in text mode would turn each line feed into two bytes.
ptrdiff_t skr_os_output_write(const skr_os_output *output, const void *bytes, size_t size) {
  DWORD count = 0;
  if (WriteFile(skr_handle_of(output->file), bytes, (DWORD)min(size, LARGEST_WRITE), &count, NULL))
    return (ptrdiff_t)count;
  (void)skr_fail_with_last_error();
  return errno == EINTR ? 0 : -1;
}

bool skr_os_output_rewind(const skr_os_output *output, uint32_t offset) {
  return _lseeki64(output->file, offset, SEEK_SET) >= 0;
}

static bool close_file(skr_os_output *output) {
  if (output->borrowed || output->file == SKR_NO_FILE)
    return true;
  const int file = output->file;
  output->file = SKR_NO_FILE;
  return _close(file) == 0;
}

static bool rename_temporary(const skr_os_output *output) {
  skr_wide_path from, to;
  if (!skr_widen_path(output->temporary, &from) || !skr_widen_path(output->target, &to))
    return false;
  for (int tries = 1; !MoveFileExW(from.text, to.text, MOVEFILE_REPLACE_EXISTING); tries++) {
    (void)skr_fail_with_last_error();
    if (tries == RENAME_TRIES || (errno != EBUSY && errno != EACCES))
      return false;
    Sleep(RENAME_PAUSE_MS);
  }
  return true;
}

bool skr_os_output_commit(skr_os_output *output) {
  if (!output->temporary[0])
    return close_file(output);
  (void)mark_for_deletion(output->file, false); // if it stays marked, the renaming fails
  if (!close_file(output) || !rename_temporary(output))
    return false;
  output->temporary[0] = 0;
  return true;
}

void skr_os_output_close(skr_os_output *output) {
  (void)close_file(output);
  skr_wide_path temporary;
  if (output->temporary[0] && skr_widen_path(output->temporary, &temporary))
    DeleteFileW(temporary.text);
  output->temporary[0] = 0;
}
