// Errors and descriptors, between Windows and the C library.
#include "os/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>

bool skr_fail_with_last_error(void) {
  static const struct {
    int cause;
    DWORD errors[8]; // a shorter list ends with 0
  } table[] = {
      {ENOENT,
       {ERROR_FILE_NOT_FOUND, ERROR_PATH_NOT_FOUND, ERROR_INVALID_DRIVE, ERROR_BAD_NETPATH,
        ERROR_BAD_NET_NAME, ERROR_NOT_READY, ERROR_DELETE_PENDING}},
      {EINVAL, {ERROR_INVALID_NAME, ERROR_BAD_PATHNAME, ERROR_INVALID_PARAMETER}},
      {EACCES, {ERROR_ACCESS_DENIED, ERROR_CANT_ACCESS_FILE, ERROR_LOGON_FAILURE}},
      {EBUSY, {ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION, ERROR_USER_MAPPED_FILE}},
      {EEXIST, {ERROR_FILE_EXISTS, ERROR_ALREADY_EXISTS}},
      {ENOMEM, {ERROR_NOT_ENOUGH_MEMORY, ERROR_OUTOFMEMORY, ERROR_COMMITMENT_LIMIT}},
      {ENOSPC, {ERROR_DISK_FULL, ERROR_HANDLE_DISK_FULL, ERROR_DISK_QUOTA_EXCEEDED}},
      {EPIPE, {ERROR_BROKEN_PIPE, ERROR_NO_DATA, ERROR_PIPE_NOT_CONNECTED}},
      {EILSEQ, {ERROR_NO_UNICODE_TRANSLATION}},
      {ENAMETOOLONG, {ERROR_FILENAME_EXCED_RANGE, ERROR_INSUFFICIENT_BUFFER}},
      {EMFILE, {ERROR_TOO_MANY_OPEN_FILES}},
      {ENOTDIR, {ERROR_DIRECTORY}},
      {EROFS, {ERROR_WRITE_PROTECT}},
      {EBADF, {ERROR_INVALID_HANDLE}},
      {ELOOP, {ERROR_CANT_RESOLVE_FILENAME}},
      {EINTR, {ERROR_OPERATION_ABORTED}},
  };
  const DWORD error = GetLastError();
  errno = EIO;
  for (size_t row = 0; row < ARRAYSIZE(table); row++)
    for (const DWORD *known = table[row].errors; *known; known++)
      if (*known == error)
        errno = table[row].cause;
  return false;
}

int skr_descriptor_of(HANDLE handle) {
  if (handle == INVALID_HANDLE_VALUE)
    return SKR_NO_FILE;
  const int file = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
  if (file == SKR_NO_FILE)
    CloseHandle(handle);
  return file;
}

HANDLE skr_handle_of(int file) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library hands handles out as numbers
  return file == SKR_NO_FILE ? INVALID_HANDLE_VALUE : (HANDLE)_get_osfhandle(file);
}
