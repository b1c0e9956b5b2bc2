// Writes to a temporary file beside the output, and renames it once it is whole.
#include "os/output.h"

#include "os/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  MAX_LINKS = 40,     // in a row, as in Linux itself
  FULL_PIPE_MS = 100, // the longest wait before the caller may look at its clock
  MAX_LISTED = 256,   // temporary files; the programs have one for each of at most 64 threads
};

// ---- The temporary files that a signal handler must be able to remove

static _Atomic(const char *) listed[MAX_LISTED];
static atomic_bool abandoned;

// Puts `to` in the first place of the list that holds `from`. If a handler on another thread has
// begun to go through the list, the name must stay in memory and no file may be made after it, so
// this thread waits for the end of the process.
static void change_listed(const char *from, const char *to) {
  for (size_t i = 0; i < MAX_LISTED; i++)
    if (atomic_compare_exchange_strong(&listed[i], &(const char *){from}, to))
      break;
  while (abandoned)
    pause();
}

void skr_os_abandon_outputs(void) {
  abandoned = true;
  for (size_t i = 0; i < MAX_LISTED; i++) {
    const char *name = listed[i];
    if (name)
      (void)unlink(name);
  }
}

static void forget_temporary(skr_os_output *output) {
  change_listed(output->temporary, NULL);
  output->temporary[0] = 0;
}

// ---- Opening

// Sets `to`, which may be `path`, to `name` in the folder of `path`.
static bool path_beside(const char *path, const char *name, char to[SKR_PATH_BYTES]) {
  const size_t folder = skr_os_folder_length(path), size = strlen(name) + 1;
  if (folder + size > SKR_PATH_BYTES) {
    errno = ENAMETOOLONG;
    return false;
  }
  memmove(to, path, folder);
  memcpy(to + folder, name, size);
  return true;
}

// Unlike realpath(), this also follows a link to a file that does not exist yet.
static bool follow_links(const char *path, char target[SKR_PATH_BYTES]) {
  char link[SKR_PATH_BYTES];
  bool fits = path_beside("", path, target);
  for (int links = 0; fits && links <= MAX_LINKS; links++) {
    const ssize_t length = readlink(target, link, sizeof link - 1);
    if (length < 0)
      return true;
    link[length] = 0;
    fits = path_beside(link[0] == '/' ? "" : target, link, target);
  }
  return false;
}

// `old` is the file that is there, or NULL.
static bool open_temporary(skr_os_output *output, const char *path, const struct stat *old) {
  // Renaming needs only the folder's permission, but a file that is read-only asks to be kept.
  if (old && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)
    return false;
  // mkstemp() would make a private file, and the umask that a new one should get cannot be read
  // safely among threads. The clock tells apart containers, whose process numbers may be the same.
  static atomic_uint count;
  char name[80];
  (void)snprintf(name, sizeof name, ".skrender-%d-%u-%llx.tmp", (int)getpid(), count++,
                 (unsigned long long)(skr_now_ms() * 1e6));
  if (!follow_links(path, output->target) || !path_beside(output->target, name, output->temporary))
    return false;
  change_listed(NULL, output->temporary);
  output->file =
      open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
  if (output->file == SKR_NO_FILE) {
    forget_temporary(output);
    return false;
  }
  // As far as the process and the file system may: only root can give a file away.
  if (old && fchown(output->file, old->st_uid, old->st_gid) != 0)
    (void)!fchown(output->file, (uid_t)-1, old->st_gid);
  if (old)
    (void)fchmod(output->file, old->st_mode & 0777);
  return true;
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

bool skr_os_output_open(skr_os_output *output, const char *path) {
  output->target[0] = output->temporary[0] = 0;
  output->borrowed = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
  output->file = output->borrowed ? STDOUT_FILENO : SKR_NO_FILE;
  if (output->borrowed)
    return true;
  struct stat old;
  if (stat(path, &old) != 0)
    return errno == ENOENT && path[skr_os_folder_length(path)] &&
           open_temporary(output, path, NULL);
  // A descriptor may lead to a regular file, which its owner still has open.
  const bool is_descriptor = starts_with(path, "/dev/fd/") || starts_with(path, "/proc/self/fd/") ||
                             strcmp(path, "/dev/stderr") == 0;
  if (S_ISREG(old.st_mode) && !is_descriptor)
    return open_temporary(output, path, &old);
  output->file = open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
  return output->file != SKR_NO_FILE;
}

// ---- Writing and closing

ptrdiff_t skr_os_output_write(const skr_os_output *output, const void *bytes, size_t size) {
  const ssize_t written = write(output->file, bytes, size);
  if (written >= 0 || (errno != EAGAIN && errno != EINTR))
    return written;
  if (errno == EAGAIN)
    (void)poll(&(struct pollfd){.fd = output->file, .events = POLLOUT}, 1, FULL_PIPE_MS);
  return 0;
}

bool skr_os_output_rewind(const skr_os_output *output, uint32_t offset) {
  return lseek(output->file, offset, SEEK_SET) >= 0;
}

// A network file system may report a full disk only now.
static bool close_file(skr_os_output *output) {
  if (output->borrowed || output->file == SKR_NO_FILE)
    return true;
  const int file = output->file;
  output->file = SKR_NO_FILE;
  return close(file) == 0;
}

bool skr_os_output_commit(skr_os_output *output) {
  if (!close_file(output) ||
      (output->temporary[0] && rename(output->temporary, output->target) != 0))
    return false;
  if (output->temporary[0])
    forget_temporary(output);
  return true;
}

void skr_os_output_close(skr_os_output *output) {
  (void)close_file(output);
  if (output->temporary[0]) {
    (void)unlink(output->temporary);
    forget_temporary(output);
  }
}
