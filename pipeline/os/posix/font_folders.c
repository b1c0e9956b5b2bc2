// The font folders of macOS, and elsewhere those of the XDG specification, as fontconfig has them.
#include "os/font_folders.h"

#include "os/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void (*folder_callback)(void *user, const char *folder);

// `parents` is a list with colons, and may be NULL. Relative paths in it are ignored.
static void report_under(const char *parents, const char *name, folder_callback callback,
                         void *user) {
  char folder[SKR_PATH_BYTES];
  for (const char *at = parents; at && *at; at += *at == ':') {
    const int length = (int)strcspn(at, ":");
    if (*at == '/' && snprintf(folder, sizeof folder, "%.*s/%s", length, at, name) < SKR_PATH_BYTES)
      callback(user, folder);
    at += length;
  }
}

void skr_os_list_font_folders(folder_callback callback, void *user) {
  const char *home = secure_getenv("HOME");
#ifdef __APPLE__
  report_under(home, "Library/Fonts", callback, user);
  report_under("/Library:/System/Library", "Fonts", callback, user);
  // Fonts that the system downloads on demand, PingFang among them.
  report_under("/System/Library/AssetsV2", "com_apple_MobileAsset_Font7", callback, user);
  report_under("/System/Library/AssetsV2", "com_apple_MobileAsset_Font8", callback, user);
#else
  const char *own = secure_getenv("XDG_DATA_HOME"), *shared = secure_getenv("XDG_DATA_DIRS");
  if (own && *own)
    report_under(own, "fonts", callback, user);
  else
    report_under(home, ".local/share/fonts", callback, user);
  report_under(home, ".fonts", callback, user);
  report_under(shared && *shared ? shared : "/usr/local/share:/usr/share", "fonts", callback, user);
#endif
}
