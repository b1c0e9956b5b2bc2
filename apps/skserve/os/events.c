// Signals, libmicrohttpd's sockets and the limit on descriptors, on Linux and macOS.
#include "skserve/os/events.h"

#include <microhttpd.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const int caught_signals[] = {SIGTERM, SIGINT, SIGHUP};

enum { CAUGHT_COUNT = sizeof caught_signals / sizeof *caught_signals };

#ifdef __APPLE__
#include <sys/event.h>

// A kqueue is not inherited, and it also reports a signal that is blocked.
static int open_signals(const sigset_t *caught) {
  (void)caught;
  const int queue = kqueue();
  for (size_t i = 0; queue >= 0 && i < CAUGHT_COUNT; i++) {
    const struct kevent wanted = {
        .ident = (uintptr_t)caught_signals[i], .filter = EVFILT_SIGNAL, .flags = EV_ADD};
    kevent(queue, &wanted, 1, NULL, 0, NULL);
  }
  return queue;
}

static int read_signal(int signals) {
  struct kevent taken;
  return kevent(signals, NULL, 0, &taken, 1, &(struct timespec){0}) == 1 ? (int)taken.ident : 0;
}

unsigned events_http_flags(void) {
  return MHD_NO_FLAG;
}

static void watch_sockets(int queue, fd_set *sockets, int last, int16_t filter) {
  for (int file = 0; file <= last; file++)
    if (FD_ISSET(file, sockets))
      kevent(queue, &(struct kevent){.ident = (uintptr_t)file, .filter = filter, .flags = EV_ADD},
             1, NULL, 0, NULL);
}

// Without epoll, libmicrohttpd lists its sockets for select(). They go into a new kqueue each time.
int events_http_descriptor(struct MHD_Daemon *daemon) {
  static int queue = -1;
  if (queue >= 0)
    close(queue);
  queue = kqueue();
  fd_set reading = {0}, writing = {0}, failing = {0};
  int last = -1;
  MHD_get_fdset(daemon, &reading, &writing, &failing, &last);
  watch_sockets(queue, &reading, last, EVFILT_READ);
  watch_sockets(queue, &writing, last, EVFILT_WRITE);
  return queue;
}

#define MOST_DESCRIPTORS ((size_t)FD_SETSIZE)
#else
#include <sys/signalfd.h>

static int open_signals(const sigset_t *caught) {
  return signalfd(-1, caught, SFD_CLOEXEC | SFD_NONBLOCK);
}

static int read_signal(int signals) {
  struct signalfd_siginfo taken;
  return read(signals, &taken, sizeof taken) == sizeof taken ? (int)taken.ssi_signo : 0;
}

unsigned events_http_flags(void) {
  return MHD_USE_EPOLL;
}

int events_http_descriptor(struct MHD_Daemon *daemon) {
  return MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

#define MOST_DESCRIPTORS SIZE_MAX
#endif

int events_catch_signals(void) {
  signal(SIGPIPE, SIG_IGN);
  signal(SIGCHLD, SIG_DFL); // if it were ignored, a worker's id could be reused unnoticed
  sigset_t caught;
  sigemptyset(&caught);
  for (size_t i = 0; i < CAUGHT_COUNT; i++)
    sigaddset(&caught, caught_signals[i]);
  sigprocmask(SIG_BLOCK, &caught, NULL);
  return open_signals(&caught);
}

const char *events_take_signal(int signals, bool *stop) {
  const int taken = read_signal(signals);
  if (!taken)
    return NULL;
  *stop = taken != SIGHUP;
  return strsignal(taken);
}

size_t events_allow_descriptors(size_t wanted) {
  wanted = wanted < MOST_DESCRIPTORS ? wanted : MOST_DESCRIPTORS;
  struct rlimit files = {0};
  getrlimit(RLIMIT_NOFILE, &files);
  if (files.rlim_cur >= wanted)
    return wanted;
  files.rlim_cur = wanted < files.rlim_max ? wanted : files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  return files.rlim_cur;
}
