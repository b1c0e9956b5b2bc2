// Signals and the limit on descriptors, on Linux.
#include "skserve/os/events.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

int events_catch_signals(void) {
  signal(SIGPIPE, SIG_IGN);
  signal(SIGCHLD, SIG_DFL); // if it were ignored, a worker's id could be reused unnoticed
  sigset_t caught;
  sigemptyset(&caught);
  sigaddset(&caught, SIGTERM);
  sigaddset(&caught, SIGINT);
  sigaddset(&caught, SIGHUP);
  sigprocmask(SIG_BLOCK, &caught, NULL);
  return signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
}

const char *events_take_signal(int signals, bool *stop) {
  struct signalfd_siginfo taken;
  if (read(signals, &taken, sizeof taken) != sizeof taken)
    return NULL;
  *stop = taken.ssi_signo != SIGHUP;
  return strsignal((int)taken.ssi_signo);
}

size_t events_allow_descriptors(size_t wanted) {
  struct rlimit files = {0};
  getrlimit(RLIMIT_NOFILE, &files);
  if (files.rlim_cur >= wanted)
    return wanted;
  files.rlim_cur = wanted < files.rlim_max ? wanted : files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  return files.rlim_cur;
}
