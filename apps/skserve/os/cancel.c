// A real-time signal, since those carry a number and no OpenCL driver takes them for itself.
#include "skserve/os/cancel.h"

#include <signal.h>
#include <stdatomic.h>

// A signal handler can reach nothing but globals.
static _Atomic(skr_context *) target;
static _Atomic uint32_t running, cancelled;

void cancel_send(int pid, uint32_t job) {
  sigqueue(pid, SIGRTMIN, (union sigval){.sival_int = (int)job});
}

static void cancel_if_wanted(void) {
  if (target && running && cancelled == running)
    skr_context_cancel(target);
}

static void take_signal(int number, siginfo_t *info, void *unused) {
  (void)number;
  (void)unused;
  cancelled = (uint32_t)info->si_value.sival_int;
  cancel_if_wanted();
}

void cancel_listen(skr_context *context) {
  const struct sigaction action = {.sa_sigaction = take_signal,
                                   .sa_flags = SA_SIGINFO | SA_RESTART};
  sigset_t ours;
  sigemptyset(&ours);
  sigaddset(&ours, SIGRTMIN);
  target = context;
  sigaction(SIGRTMIN, &action, NULL);
  pthread_sigmask(context ? SIG_UNBLOCK : SIG_BLOCK, &ours, NULL);
}

void cancel_begin_job(uint32_t job) {
  running = job;
  cancel_if_wanted();
}
