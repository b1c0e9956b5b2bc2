// Starts a worker process, reads its replies without blocking, and ends it.
#include "skserve/os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <libproc.h>

extern char **environ;

// A worker gets no descriptor but those that it is given.
enum { SPAWN_FLAGS = POSIX_SPAWN_CLOEXEC_DEFAULT, SOCKET_FLAGS = 0 };

static const char *own_executable(void) {
  static char path[PROC_PIDPATHINFO_MAXSIZE];
  if (!*path)
    proc_pidpath(getpid(), path, sizeof path);
  return path;
}

uint64_t process_resident_bytes(const process *self) {
  struct proc_taskinfo task;
  return proc_pidinfo(self->pid, PROC_PIDTASKINFO, 0, &task, sizeof task) == sizeof task
             ? task.pti_resident_size
             : 0;
}

// It ends when it finds the front's socket closed.
void process_become_worker(int retained_bytes) {
  (void)retained_bytes;
}

void process_random_bytes(void *bytes, size_t size) {
  arc4random_buf(bytes, size);
}
#else
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/syscall.h>

enum { SPAWN_FLAGS = 0, SOCKET_FLAGS = SOCK_CLOEXEC };

// It is named through /proc, so that workers still match the front after an upgrade has replaced
// the file.
static const char *own_executable(void) {
  return "/proc/self/exe";
}

uint64_t process_resident_bytes(const process *self) {
  char text[128] = "";
  snprintf(text, sizeof text, "/proc/%d/statm", self->pid);
  FILE *file = fopen(text, "re");
  if (!file)
    return 0;
  const char *pages = fgets(text, sizeof text, file) ? strchr(text, ' ') : NULL;
  fclose(file);
  return pages ? strtoull(pages, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

void process_become_worker(int retained_bytes) {
  // Whatever started the service may have left descriptors open, and no rule applies to those.
  syscall(SYS_close_range, WORKER_SOCKET + 1, ~0U, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "skserve-worker");
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, retained_bytes);
  mallopt(M_TRIM_THRESHOLD, retained_bytes);
#else
  (void)retained_bytes;
#endif
}

void process_random_bytes(void *bytes, size_t size) {
  if (getrandom(bytes, size, 0) != (ssize_t)size)
    memset(bytes, 0, size);
}
#endif

// Returns an errno.
static int spawn(pid_t *pid, int socket, char *const arguments[]) {
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  sigset_t none;
  sigemptyset(&none);
  posix_spawn_file_actions_init(&files);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP | SPAWN_FLAGS);
  int cause = posix_spawn_file_actions_adddup2(&files, socket, WORKER_SOCKET);
  if (!cause)
    cause = posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!cause)
    cause = posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  if (!cause) // for macOS, which would close it
    cause = posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  if (!cause)
    cause = posix_spawn(pid, own_executable(), &files, &attributes, arguments, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return cause;
}

bool process_start(process *self, char *const arguments[], app_error *error) {
  *self = (process){.socket = -1};
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCKET_FLAGS, 0, ends) != 0)
    return app_fail(error, "cannot make a socket for a worker: %s", strerror(errno));
  pid_t pid = 0;
  const int cause =
      fcntl(ends[0], F_SETFL, O_NONBLOCK) != 0 ? errno : spawn(&pid, ends[1], arguments);
  close(ends[1]);
  if (cause) {
    close(ends[0]);
    return app_fail(error, "cannot start a worker: %s", strerror(cause));
  }
  self->pid = pid;
  self->socket = ends[0];
  return true;
}

// Reads towards `size` bytes that begin at `start` in the stream.
static progress receive_part(process *self, char *bytes, size_t start, size_t size) {
  while (self->received < start + size) {
    const size_t done = self->received - start;
    const ssize_t count = recv(self->socket, bytes + done, size - done, 0);
    if (count <= 0)
      return count < 0 && errno == EAGAIN ? PROGRESS_WAITING : PROGRESS_BROKEN;
    self->received += (size_t)count;
  }
  return PROGRESS_DONE;
}

static bool is_valid(job_result *given, uint64_t max_bytes) {
  given->detail.text[sizeof given->detail.text - 1] = 0;
  given->warnings.json[sizeof given->warnings.json - 1] = 0;
  for (const char *letter = given->warnings.json; *letter; letter++)
    if (*letter < ' ' || *letter > '~') // it goes into a header
      return false;
  return (given->status == 200 || given->status == 304 ||
          (given->status >= 400 && given->status < 600)) &&
         given->format < FORMAT_COUNT && given->watch_size <= MAX_WATCH_BYTES &&
         (given->body_size <= max_bytes || given->body_size == sizeof(worker_report)) &&
         given->body_size < SIZE_MAX / 2;
}

progress process_receive(process *self, uint64_t max_bytes) {
  progress state = receive_part(self, (char *)&self->result, 0, sizeof self->result);
  if (state != PROGRESS_DONE)
    return state;
  const size_t size = self->result.body_size + self->result.watch_size;
  if (!self->body && is_valid(&self->result, max_bytes))
    self->body = malloc(size + 1);
  if (!self->body)
    return PROGRESS_BROKEN;
  state = receive_part(self, self->body, sizeof self->result, size);
  if (state == PROGRESS_DONE)
    self->sent = self->received = 0;
  return state;
}

void process_disconnect(process *self) {
  if (self->socket >= 0)
    close(self->socket);
  self->socket = -1;
  free(self->body);
  self->body = NULL;
}

void process_kill(process *self) {
  if (self->pid)
    kill(-self->pid, SIGKILL); // with any compiler that an OpenCL driver has started
  process_disconnect(self);
}

bool process_reap(process *self, app_error *how) {
  int status = 0;
  if (!self->pid || waitpid(self->pid, &status, WNOHANG) == 0)
    return false;
  self->pid = 0;
  if (WIFSIGNALED(status))
    app_fail(how, "ended by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
  else
    app_fail(how, "exited with status %d", WEXITSTATUS(status));
  return true;
}

void process_erase_variable(const char *name) {
  char *value = getenv(name);
  if (value)
    memset(value, 'x', strlen(value));
}

char **process_environment(void) {
  return environ;
}
