// The terminal, signals and the heap of a program, on POSIX.
#include "common/os/process.h"

#include "os/output.h"
#include "os/thread.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

const char *app_os_program_name(void) {
#ifdef __APPLE__
  return getprogname();
#else
  return program_invocation_short_name;
#endif
}

bool app_os_is_terminal(int file) {
  return isatty(file);
}

bool app_os_is_device(int file) {
  struct stat status;
  return fstat(file, &status) != 0 || S_ISCHR(status.st_mode);
}

// It also guards the progress bar. The lock of flockfile would do, but ThreadSanitizer cannot see
// it.
static pthread_mutex_t stderr_lock = PTHREAD_MUTEX_INITIALIZER;

void app_os_lock_stderr(void) {
  pthread_mutex_lock(&stderr_lock);
}

void app_os_unlock_stderr(void) {
  pthread_mutex_unlock(&stderr_lock);
}

bool app_os_make_temporary(const char *prefix, char *path, size_t room) {
  const char *folder = getenv("TMPDIR");
  snprintf(path, room, "%s/%s-XXXXXX", folder ? folder : "/tmp", prefix);
  const int file = mkstemp(path);
  return file >= 0 && close(file) == 0;
}

void app_os_trim_heap(void) {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

// ---- Signals

enum {
  GRACE_SECONDS = 2
}; // after an interrupt, for work that is blocked in the system or a driver

static void (*cancel_work)(void);
static atomic_int caught_signal, running_handlers;
static const char *watchdog_message = "";
static int watchdog_status;

static void end_by_signal(int number) {
  skr_os_abandon_outputs();
  signal(number, SIG_DFL);
  raise(number);
}

static void on_interrupt(int number) {
  const int saved_errno = errno;
  running_handlers++;
  if (atomic_exchange(&caught_signal, number))
    end_by_signal(number);
  cancel_work();
  alarm(GRACE_SECONDS);
  running_handlers--;
  errno = saved_errno;
}

static void on_alarm(int number) {
  (void)number;
  if (caught_signal) {
    end_by_signal(caught_signal);
    return;
  }
  skr_os_abandon_outputs();
  (void)!write(STDERR_FILENO, watchdog_message, strlen(watchdog_message));
  _exit(watchdog_status);
}

// There is no SA_RESTART, so that a blocked read or write returns. A signal that the parent
// ignored, as nohup does, stays ignored.
void app_os_catch_interrupts(void (*cancel)(void)) {
  static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
  cancel_work = cancel;
  for (size_t i = 0; i < sizeof interrupts / sizeof *interrupts; i++) {
    struct sigaction before;
    sigaction(interrupts[i], &(struct sigaction){.sa_handler = on_interrupt}, &before);
    if (before.sa_handler == SIG_IGN)
      signal(interrupts[i], SIG_IGN);
  }
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

bool app_os_interrupted(void) {
  return caught_signal;
}

void app_os_wait_for_cancel(void) {
  while (running_handlers)
    skr_thread_yield();
}

void app_os_end_if_interrupted(void) {
  if (caught_signal)
    end_by_signal(caught_signal);
}

void app_os_set_watchdog(unsigned seconds, const char *message, int status) {
  watchdog_message = message;
  watchdog_status = status;
  alarm(seconds);
}
