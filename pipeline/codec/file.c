// Files that appear whole or not at all.
//
// The bytes go to a file with no name (O_TMPFILE), which even a killed process cannot leave behind.
// Committing links it into its folder, through a temporary name if it has to replace a file. Where
// the system has no such files, the temporary name is there from the start.
#include <skrender/encode.h>

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, NAME_ATTEMPTS = 100, POLL_MS = 100 };

typedef enum file_kind {
  FILE_BORROWED, // a descriptor that the process had open already
  FILE_DIRECT,   // a device or a pipe
  FILE_UNNAMED,
  FILE_TEMPORARY,
} file_kind;

struct skr_file {
  skr_env *env;
  file_kind kind;
  int descriptor; // -1 once it is closed
  skr_status status;
  const char *shown;        // the name in messages
  const char *hint;         // to follow the cause of a failure
  char source[32];          // how an unnamed file is reached
  char target[PATH_MAX];    // with links followed
  char temporary[PATH_MAX]; // empty while there is none
  char given[];
};

static skr_status fail(skr_file *file, int error) {
  char buffer[128];
  const char *cause = strerror_r(error, buffer, sizeof buffer);
  return file->status = skr_fail(file->env, SKR_ERROR_IO, "cannot write %s: %s%s", file->shown,
                                 cause, file->hint);
}

// The length of a path's folder, with its last slash.
static size_t folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (size_t)(slash - path) + 1 : 0;
}

// Sets `to`, which may be `path`, to `name` in the folder of `path`.
static bool beside(const char *path, const char *name, char to[PATH_MAX]) {
  const size_t folder = folder_length(path);
  const size_t size = strlen(name) + 1;
  if (folder + size > PATH_MAX) {
    errno = ENAMETOOLONG;
    return false;
  }
  memmove(to, path, folder);
  memcpy(to + folder, name, size);
  return true;
}

// Leaves `old` as the file that is there, or as zeros.
static bool find_target(skr_file *file, struct stat *old) {
  if (!beside("", file->given, file->target))
    return false;
  for (int links = 0; links < MOST_LINKS; links++) {
    if (lstat(file->target, old) != 0) {
      *old = (struct stat){0};
      return errno == ENOENT && file->target[folder_length(file->target)];
    }
    if (!S_ISLNK(old->st_mode))
      return true;
    char link[PATH_MAX];
    const ssize_t length = readlink(file->target, link, sizeof link - 1);
    if (length < 0)
      return false;
    link[length] = 0;
    if (!beside(link[0] == '/' ? "" : file->target, link, file->target))
      return false;
  }
  errno = ELOOP;
  return false;
}

static int link_as(const skr_file *file, const char *path) {
  return linkat(AT_FDCWD, file->source, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}

// Links an unnamed file to a name that is free, or creates a file there.
static bool take_temporary_name(skr_file *file) {
  for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
    char name[64];
    (void)snprintf(name, sizeof name, ".skrender-%d-%llx.tmp", (int)getpid(),
                   (unsigned long long)(skr_now_ms() * 1e6) + (unsigned)attempt);
    if (!beside(file->target, name, file->temporary))
      break;
    if (file->kind == FILE_TEMPORARY)
      file->descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file->kind == FILE_TEMPORARY ? file->descriptor >= 0 : link_as(file, file->temporary) == 0)
      return true;
    if (errno != EEXIST)
      break;
  }
  file->temporary[0] = 0;
  return false;
}

static bool open_unnamed(skr_file *file) {
#ifdef O_TMPFILE
  char folder[PATH_MAX];
  if (!beside(file->target, ".", folder))
    return false;
  file->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  if (file->descriptor < 0)
    return false;
  (void)snprintf(file->source, sizeof file->source, "/proc/self/fd/%d", file->descriptor);
  if (access(file->source, F_OK) == 0)
    return true;
  close(file->descriptor);
  file->descriptor = -1;
#endif
  return false;
}

// As far as the process and the file system may: only root can give a file away.
static void inherit_rights(int descriptor, const struct stat *old) {
  if (fchown(descriptor, old->st_uid, old->st_gid) != 0)
    (void)!fchown(descriptor, (uid_t)-1, old->st_gid);
  (void)fchmod(descriptor, old->st_mode & 0777);
}

static bool open_replacement(skr_file *file) {
  struct stat old;
  if (!find_target(file, &old))
    return false;
  // Renaming needs only the folder's permission, but a file that is read-only asks to be kept.
  if (old.st_mode && faccessat(AT_FDCWD, file->target, W_OK, AT_EACCESS) != 0)
    return false;
  file->kind = open_unnamed(file) ? FILE_UNNAMED : FILE_TEMPORARY;
  if (file->kind == FILE_TEMPORARY && !take_temporary_name(file)) {
    file->hint = old.st_mode && errno == EACCES
                     ? " (replacing it needs the right to write in its folder)"
                     : "";
    return false;
  }
  if (old.st_mode)
    inherit_rights(file->descriptor, &old);
  return true;
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static bool open_file(skr_file *file) {
  const char *path = file->given;
  if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
    file->kind = FILE_BORROWED;
    file->descriptor = STDOUT_FILENO;
    file->shown = "standard output";
    return true;
  }
  // These name a descriptor. It may lead to a plain file, which its owner still has open.
  const bool described = starts_with(path, "/dev/fd/") || starts_with(path, "/proc/self/fd/") ||
                         strcmp(path, "/dev/stderr") == 0;
  struct stat old;
  if (!described && (stat(path, &old) != 0 || S_ISREG(old.st_mode)))
    return open_replacement(file);
  file->kind = FILE_DIRECT;
  file->descriptor = open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
  return file->descriptor >= 0;
}

skr_status skr_file_create(skr_context *context, const char *path, skr_file **file) {
  skr_env *env = skr_env_of(context);
  *file = NULL;
  if (!path || !*path)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the file to write has no name");
  const size_t size = strlen(path) + 1;
  skr_file *made = skr_alloc(env, 1, sizeof *made + size);
  if (!made)
    return skr_memory_failure(env);
  made->env = env;
  made->descriptor = -1;
  made->status = SKR_OK;
  made->temporary[0] = 0;
  made->hint = "";
  made->shown = memcpy(made->given, path, size);
  if (open_file(made)) {
    *file = made;
    return SKR_OK;
  }
  const skr_status status = fail(made, errno);
  skr_file_destroy(made);
  return status;
}

skr_status skr_file_write(void *user, const void *bytes, size_t size) {
  skr_file *file = user;
  for (const char *next = bytes; size && file->status == SKR_OK;) {
    const ssize_t written = write(file->descriptor, next, size);
    if (written >= 0) {
      next += written;
      size -= (size_t)written;
    } else if (errno == EAGAIN) {
      (void)poll(&(struct pollfd){file->descriptor, POLLOUT, 0}, 1, POLL_MS);
    } else if (errno != EINTR) {
      return fail(file, errno);
    }
    if (size)
      file->status = skr_check_clock(file->env);
  }
  return file->status;
}

// A network file system may report a full disk only now.
static bool close_file(skr_file *file) {
  const int descriptor = file->descriptor;
  file->descriptor = -1;
  return close(descriptor) == 0;
}

static void remove_temporary(skr_file *file) {
  if (file->temporary[0])
    (void)unlink(file->temporary);
  file->temporary[0] = 0;
}

// Signals wait, so that none ends the process while the temporary name exists.
static skr_status replace_target(skr_file *file) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  if ((file->temporary[0] || take_temporary_name(file)) && close_file(file) &&
      rename(file->temporary, file->target) == 0)
    file->temporary[0] = 0;
  else
    (void)fail(file, errno);
  remove_temporary(file);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return file->status;
}

skr_status skr_file_commit(skr_file *file) {
  if (file->status != SKR_OK || file->descriptor < 0 || file->kind == FILE_BORROWED)
    return file->status;
  if (file->kind == FILE_DIRECT || (file->kind == FILE_UNNAMED && link_as(file, file->target) == 0))
    return close_file(file) ? SKR_OK : fail(file, errno);
  return replace_target(file);
}

void skr_file_destroy(skr_file *file) {
  if (!file)
    return;
  if (file->descriptor >= 0 && file->kind != FILE_BORROWED)
    (void)close_file(file);
  remove_temporary(file);
  skr_free(file);
}
