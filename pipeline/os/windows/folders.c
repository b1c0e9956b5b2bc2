// Where Windows keeps fonts and caches.
#include "os/cache.h"
#include "os/font_folders.h"
#include "os/windows/win32.h"

#include <stdio.h>

// Sets `folder` to `name` under the folder in an environment variable.
static bool folder_under(const wchar_t *variable, const char *name, char folder[SKR_PATH_BYTES]) {
  wchar_t wide[SKR_PATH_BYTES];
  char parent[SKR_PATH_BYTES];
  const DWORD length = GetEnvironmentVariableW(variable, wide, ARRAYSIZE(wide));
  return length && length < ARRAYSIZE(wide) && skr_narrow_path(wide, parent) &&
         skr_os_is_absolute(parent) &&
         snprintf(folder, SKR_PATH_BYTES, "%s/%s", parent, name) < SKR_PATH_BYTES;
}

void skr_os_list_font_folders(void (*callback)(void *user, const char *folder), void *user) {
  char folder[SKR_PATH_BYTES];
  if (folder_under(L"LOCALAPPDATA", "Microsoft/Windows/Fonts", folder))
    callback(user, folder);
  if (folder_under(L"SystemRoot", "Fonts", folder))
    callback(user, folder);
}

bool skr_os_cache_folder(char folder[SKR_PATH_BYTES]) {
  return folder_under(L"LOCALAPPDATA", "skrender", folder) && skr_os_make_folders(folder);
}

// Drivers choose their own folders here, and no drive forbids running code.
void skr_os_share_cache_with_drivers(void) {}

bool skr_os_driver_cache_is_noexec(const char *variable) {
  (void)variable;
  return false;
}
