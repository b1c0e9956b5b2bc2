// Paths, on Windows: between UTF-8 and the system's form, and which of them are safe to look up.
#include "os/windows/win32.h"

#include <errno.h>
#include <string.h>
#include <wchar.h>

static const wchar_t LITERAL[] = L"\\\\?\\", LITERAL_UNC[] = L"\\\\?\\UNC\\", DEVICE[] = L"\\\\.\\";

enum { LITERAL_LENGTH = ARRAYSIZE(LITERAL) - 1, UNC_LENGTH = ARRAYSIZE(LITERAL_UNC) - 1 };

static bool starts_with(const wchar_t *text, const wchar_t *start) {
  return _wcsnicmp(text, start, wcslen(start)) == 0;
}

static bool is_separator(char c) {
  return c == '/' || c == '\\';
}

static bool has_drive(const char *path) {
  return (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z' && path[1] == ':';
}

bool skr_os_is_absolute(const char *path) {
  return is_separator(path[has_drive(path) ? 2 : 0]);
}

size_t skr_os_folder_length(const char *path) {
  size_t length = strlen(path);
  while (length && !is_separator(path[length - 1]) && !(length == 2 && has_drive(path)))
    length--;
  return length;
}

void skr_os_use_slashes(char *path) {
  for (; (path = strchr(path, '\\')); path++)
    *path = '/';
}

bool skr_widen_path(const char *path, skr_wide_path *wide) {
  enum { ROOM = SKR_PATH_BYTES - UNC_LENGTH };
  wchar_t given[ROOM], full[ROOM];
  if (!*path) {
    errno = ENOENT;
    return false;
  }
  if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, ROOM))
    return skr_fail_with_last_error();
  const DWORD length = GetFullPathNameW(given, ROOM, full, NULL);
  if (length >= ROOM)
    SetLastError(ERROR_FILENAME_EXCED_RANGE);
  if (!length || length >= ROOM)
    return skr_fail_with_last_error();
  const bool has_prefix = starts_with(full, LITERAL) || starts_with(full, DEVICE);
  const bool is_unc = !has_prefix && starts_with(full, L"\\\\");
  wcscpy(wide->text, has_prefix ? L"" : is_unc ? LITERAL_UNC : LITERAL);
  wcscat(wide->text, full + (is_unc ? 2 : 0));
  return true;
}

bool skr_narrow_path(const wchar_t *wide, char path[SKR_PATH_BYTES]) {
  size_t start = 0;
  if (starts_with(wide, LITERAL_UNC)) {
    path[start++] = '/';
    wide += UNC_LENGTH - 1;
  } else if (starts_with(wide, LITERAL) && wide[LITERAL_LENGTH] &&
             wide[LITERAL_LENGTH + 1] == ':') {
    wide += LITERAL_LENGTH;
  }
  if (!WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, path + start,
                           (int)(SKR_PATH_BYTES - start), NULL, NULL))
    return skr_fail_with_last_error();
  skr_os_use_slashes(path);
  return true;
}

bool skr_is_device_path(const skr_wide_path *path) {
  return starts_with(path->text, DEVICE);
}

HANDLE skr_open_wide_path(const skr_wide_path *path, DWORD access, DWORD flags) {
  HANDLE handle = CreateFileW(path->text, access, SKR_SHARE_ALL, NULL, OPEN_EXISTING,
                              flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
  if (handle == INVALID_HANDLE_VALUE)
    (void)skr_fail_with_last_error();
  return handle;
}

bool skr_resolve_wide_path(skr_wide_path *path) {
  HANDLE handle = skr_open_wide_path(path, FILE_READ_ATTRIBUTES, 0);
  if (handle == INVALID_HANDLE_VALUE)
    return false;
  const DWORD length = GetFinalPathNameByHandleW(handle, path->text, SKR_PATH_BYTES, 0);
  if (length >= SKR_PATH_BYTES)
    SetLastError(ERROR_FILENAME_EXCED_RANGE);
  const bool resolved = (length && length < SKR_PATH_BYTES) || skr_fail_with_last_error();
  CloseHandle(handle);
  return resolved;
}

bool skr_os_real_path(const char *path, char real[SKR_PATH_BYTES]) {
  skr_wide_path wide;
  return skr_widen_path(path, &wide) && skr_resolve_wide_path(&wide) &&
         skr_narrow_path(wide.text, real);
}

// ---- Paths that a document names

static bool lies_under(const skr_wide_path *path, const skr_wide_path *folder) {
  size_t length = wcslen(folder->text);
  length -= folder->text[length - 1] == '\\';
  return wcslen(path->text) > length && path->text[length] == '\\' &&
         CompareStringOrdinal(path->text, (int)length, folder->text, (int)length, TRUE) ==
             CSTR_EQUAL;
}

// A letter may stand for a share too.
static bool is_on_local_drive(const skr_wide_path *path) {
  const wchar_t *drive = path->text + LITERAL_LENGTH;
  return drive[0] && drive[1] == ':' &&
         GetDriveTypeW((wchar_t[]){drive[0], ':', '\\', 0}) != DRIVE_REMOTE;
}

// Windows removes ".." from the text before it looks at any folder, so the text tells where a
// look-up begins. A colon after the drive's would name one of a file's hidden streams.
bool skr_os_is_safe_to_look_up(const char *path, const char *folder) {
  skr_wide_path wide = {0}, trusted = {0};
  if (!skr_widen_path(path, &wide) || skr_is_device_path(&wide) ||
      wcslen(wide.text) < LITERAL_LENGTH + 2 || wcschr(wide.text + LITERAL_LENGTH + 2, ':'))
    return false;
  return is_on_local_drive(&wide) ||
         (folder && skr_widen_path(folder, &trusted) && lies_under(&wide, &trusted));
}
