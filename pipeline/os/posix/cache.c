// Chooses the cache folder by the XDG rules, or a temporary one if that will not do.
#include "os/cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#ifdef __APPLE__
#define HOME_CACHE "/Library/Caches"
#define ST_NOEXEC 0 // it is only PoCL that asks, and there Apple's driver serves
#else
#define HOME_CACHE "/.cache"
#endif

// Half a path, which leaves room for the names of files.
enum { ROOT_BYTES = SKR_PATH_BYTES / 2 };

// From worst to best. Only PoCL needs to run code from its cache.
typedef enum fitness { UNUSABLE, WRITABLE, EXECUTABLE } fitness;

// A relative path is ignored, as the XDG specification asks.
static const char *folder_in(const char *variable) {
  const char *path = secure_getenv(variable);
  return path && skr_os_is_absolute(path) ? path : NULL;
}

static bool name_users_cache(char root[ROOT_BYTES]) {
  const char *named = folder_in("XDG_CACHE_HOME"), *home = folder_in("HOME");
  return (named || home) && snprintf(root, ROOT_BYTES, "%s%s", named ? named : home,
                                     named ? "" : HOME_CACHE) < ROOT_BYTES;
}

static bool is_noexec(const char *folder) {
  struct statvfs mount;
  return statvfs(folder, &mount) == 0 && mount.f_flag & ST_NOEXEC;
}

static fitness fitness_of(const char *folder) {
  return access(folder, W_OK) != 0 ? UNUSABLE : is_noexec(folder) ? WRITABLE : EXECUTABLE;
}

// The cache holds code, so nobody else may have a hand in it.
static bool make_private_cache(char root[ROOT_BYTES]) {
  const char *temporary = folder_in("TMPDIR");
  (void)snprintf(root, ROOT_BYTES, "%s/skrender-cache-%u", temporary ? temporary : "/tmp",
                 geteuid());
  (void)mkdir(root, 0700);
  struct stat there;
  return lstat(root, &there) == 0 && S_ISDIR(there.st_mode) && there.st_uid == geteuid() &&
         !(there.st_mode & 077);
}

static bool find_root(char root[ROOT_BYTES]) {
  const fitness own =
      name_users_cache(root) && (mkdir(root, 0700) == 0 || skr_os_make_folders(root))
          ? fitness_of(root)
          : UNUSABLE;
  char other[ROOT_BYTES];
  if (own == EXECUTABLE || !make_private_cache(other) || fitness_of(other) <= own)
    return own != UNUSABLE;
  memcpy(root, other, ROOT_BYTES);
  return true;
}

bool skr_os_cache_folder(char folder[SKR_PATH_BYTES]) {
  char root[ROOT_BYTES];
  if (!find_root(root))
    return false;
  (void)snprintf(folder, SKR_PATH_BYTES, "%s/skrender", root);
  (void)mkdir(folder, 0700);
  return true;
}

void skr_os_share_cache_with_drivers(void) {
  char root[ROOT_BYTES], usual[ROOT_BYTES];
  if (find_root(root) && !(name_users_cache(usual) && strcmp(root, usual) == 0))
    (void)setenv("XDG_CACHE_HOME", root, 1);
}

bool skr_os_driver_cache_is_noexec(const char *variable) {
  const char *named = getenv(variable);
  char usual[ROOT_BYTES];
  return named ? is_noexec(named) : name_users_cache(usual) && is_noexec(usual);
}
