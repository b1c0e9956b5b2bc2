// Files and folders, on Windows.
#include "os/windows/win32.h"

#include <errno.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { LARGEST_READ = 1 << 30 };

static bool take_info(HANDLE handle, skr_file_info *info) {
  *info = (skr_file_info){0};
  const DWORD type = handle == INVALID_HANDLE_VALUE ? FILE_TYPE_UNKNOWN : GetFileType(handle);
  if (type != FILE_TYPE_DISK) {
    info->kind = type == FILE_TYPE_UNKNOWN ? SKR_FILE_UNKNOWN : SKR_FILE_SPECIAL;
    return type != FILE_TYPE_UNKNOWN;
  }
  BY_HANDLE_FILE_INFORMATION about;
  FILE_BASIC_INFO times;
  if (!GetFileInformationByHandle(handle, &about) ||
      !GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times))
    return skr_fail_with_last_error();
  // FAT keeps no time of change, only that of writing. Both count in steps of 100 ns.
  const LONGLONG changed = max(times.ChangeTime.QuadPart, times.LastWriteTime.QuadPart);
  *info = (skr_file_info){
      .kind =
          about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? SKR_FILE_FOLDER : SKR_FILE_REGULAR,
      .identity = {.device = about.dwVolumeSerialNumber,
                   .inode = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow},
      .size = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow,
      .changed_ns = (uint64_t)changed * 100};
  return true;
}

static HANDLE open_path(const char *path, DWORD access) {
  skr_wide_path wide;
  return skr_widen_path(path, &wide) ? skr_open_wide_path(&wide, access, 0) : INVALID_HANDLE_VALUE;
}

// ---- Paths

// A device is not opened, which for a named pipe would use up its connection.
bool skr_os_path_info(const char *path, skr_file_info *info) {
  skr_wide_path wide;
  *info = (skr_file_info){0};
  if (!skr_widen_path(path, &wide))
    return false;
  if (skr_is_device_path(&wide)) {
    info->kind = SKR_FILE_SPECIAL;
    return true;
  }
  HANDLE handle = skr_open_wide_path(&wide, FILE_READ_ATTRIBUTES, 0);
  const bool found = take_info(handle, info);
  if (handle != INVALID_HANDLE_VALUE)
    CloseHandle(handle);
  return found;
}

bool skr_os_can_read(const char *path) {
  HANDLE handle = open_path(path, GENERIC_READ);
  return handle != INVALID_HANDLE_VALUE && CloseHandle(handle);
}

// ---- Files

// Other kinds of reparse point, such as the placeholders of OneDrive, are files like any other.
static bool is_link(const WIN32_FIND_DATAW *entry) {
  return entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
         IsReparseTagNameSurrogate(entry->dwReserved0);
}

static bool ends_in_link(const char *path) {
  skr_wide_path wide;
  WIN32_FIND_DATAW entry;
  HANDLE search =
      skr_widen_path(path, &wide) ? FindFirstFileW(wide.text, &entry) : INVALID_HANDLE_VALUE;
  return search != INVALID_HANDLE_VALUE && FindClose(search) && is_link(&entry);
}

// Opening a pipe never waits here, so SKR_OPEN_NO_WAIT needs nothing.
int skr_os_open(const char *path, skr_open_flags flags) {
  if (flags & SKR_OPEN_NO_LINK && ends_in_link(path)) {
    errno = ELOOP;
    return SKR_NO_FILE;
  }
  return skr_descriptor_of(open_path(path, GENERIC_READ));
}

void skr_os_close(int file) {
  if (file != SKR_NO_FILE)
    _close(file);
}

bool skr_os_file_info(int file, skr_file_info *info) {
  return take_info(skr_handle_of(file), info);
}

// The end of a pipe, and a place past the end of a file, come as errors.
static ptrdiff_t read_bytes(int file, void *bytes, size_t size, OVERLAPPED *place) {
  DWORD count = 0;
  if (ReadFile(skr_handle_of(file), bytes, (DWORD)min(size, LARGEST_READ), &count, place) ||
      GetLastError() == ERROR_BROKEN_PIPE || GetLastError() == ERROR_HANDLE_EOF)
    return (ptrdiff_t)count;
  (void)skr_fail_with_last_error();
  const int cause = errno;
  skr_file_info info;
  errno = skr_os_file_info(file, &info) && info.kind == SKR_FILE_FOLDER ? EISDIR : cause;
  return -1;
}

ptrdiff_t skr_os_read(int file, void *bytes, size_t size) {
  return read_bytes(file, bytes, size, NULL);
}

ptrdiff_t skr_os_read_at(int file, void *bytes, size_t size, uint64_t offset) {
  return read_bytes(file, bytes, size,
                    &(OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)});
}

const void *skr_os_map(const char *path, size_t *size) {
  *size = 0;
  HANDLE file = open_path(path, GENERIC_READ);
  if (file == INVALID_HANDLE_VALUE)
    return NULL;
  skr_file_info info;
  const void *start = NULL;
  if (take_info(file, &info) && info.kind == SKR_FILE_REGULAR && info.size) {
    HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
    start = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0) : NULL;
    if (start)
      *size = (size_t)info.size;
    else
      (void)skr_fail_with_last_error();
    if (mapping)
      CloseHandle(mapping);
  } else {
    errno = EINVAL;
  }
  CloseHandle(file);
  return start;
}

void skr_os_unmap(const void *start, size_t size) {
  (void)size;
  if (start)
    UnmapViewOfFile(start);
}

// ---- Folders

bool skr_os_make_one_folder(const char *path) {
  skr_wide_path wide;
  return skr_widen_path(path, &wide) &&
         (CreateDirectoryW(wide.text, NULL) || skr_fail_with_last_error());
}

typedef struct entry {
  char *name;
  skr_file_kind kind;
} entry;

typedef struct listing {
  entry *entries;
  size_t count, capacity;
} listing;

static int compare_names(const void *a, const void *b) {
  return strcmp(((const entry *)a)->name, ((const entry *)b)->name);
}

static bool append(listing *list, const WIN32_FIND_DATAW *found) {
  char name[SKR_PATH_BYTES];
  if (!skr_narrow_path(found->cFileName, name))
    return false;
  if (list->count == list->capacity) {
    entry *grown = realloc(list->entries, (2 * list->count + 64) * sizeof *grown);
    if (!grown)
      return false;
    list->entries = grown;
    list->capacity = 2 * list->count + 64;
  }
  const entry added = {.name = _strdup(name),
                       .kind = is_link(found) ? SKR_FILE_LINK
                               : found->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY
                                   ? SKR_FILE_FOLDER
                                   : SKR_FILE_REGULAR};
  if (added.name)
    list->entries[list->count++] = added;
  return added.name != NULL;
}

static bool read_folder(const char *path, listing *list) {
  skr_wide_path pattern;
  if (!skr_widen_path(path, &pattern))
    return false;
  const size_t length = wcslen(pattern.text);
  if (length + 3 > ARRAYSIZE(pattern.text)) {
    errno = ENAMETOOLONG;
    return false;
  }
  wcscat(pattern.text, pattern.text[length - 1] == '\\' ? L"*" : L"\\*");
  WIN32_FIND_DATAW found;
  HANDLE search = FindFirstFileW(pattern.text, &found);
  if (search == INVALID_HANDLE_VALUE) // an empty drive has not even "."
    return GetLastError() == ERROR_FILE_NOT_FOUND || skr_fail_with_last_error();
  bool whole = true;
  do
    whole = found.cFileName[0] == '.' || append(list, &found);
  while (whole && FindNextFileW(search, &found));
  whole = whole && (GetLastError() == ERROR_NO_MORE_FILES || skr_fail_with_last_error());
  FindClose(search);
  return whole;
}

bool skr_os_list_folder(const char *path, skr_entry_callback callback, void *user) {
  listing list = {0};
  const bool whole = read_folder(path, &list);
  if (list.count)
    qsort(list.entries, list.count, sizeof *list.entries, compare_names);
  bool going = whole;
  for (size_t i = 0; i < list.count; i++) {
    going = going && callback(user, list.entries[i].name, list.entries[i].kind);
    free(list.entries[i].name);
  }
  free(list.entries);
  return whole;
}
