// A real-time signal, since those carry a number and no OpenCL driver takes them for itself.
#include "skserve/os/cancel.h"

#include <signal.h>
#include <stdatomic.h>

// A signal handler can reach nothing but globals.
static _Atomic(skr_context *) target;
static _Atomic uint32_t running, cancelled;

#ifdef __APPLE__
// macOS has only plain signals, so one stands for the job that began last. If it comes early it is
// lost, and that job runs on. A late one is taken before the next job has been read.
#define CANCEL_SIGNAL SIGUSR2
#define JOB_OF(info) ((void)(info), running)

void cancel_send(int pid, uint32_t job) {
  (void)job;
  kill(pid, CANCEL_SIGNAL);
}
#else
#define CANCEL_SIGNAL SIGRTMIN
#define JOB_OF(info) ((uint32_t)(info)->si_value.sival_int)

void cancel_send(int pid, uint32_t job) {
  sigqueue(pid, CANCEL_SIGNAL, (union sigval){.sival_int = (int)job});
}
#endif

static void cancel_if_wanted(void) {
  if (target && running && cancelled == running)
    skr_context_cancel(target);
}

static void take_signal(int number, siginfo_t *info, void *unused) {
  (void)number;
  (void)unused;
  cancelled = JOB_OF(info);
  cancel_if_wanted();
}

void cancel_listen(skr_context *context) {
  const struct sigaction action = {.sa_sigaction = take_signal,
                                   .sa_flags = SA_SIGINFO | SA_RESTART};
  sigset_t ours;
  sigemptyset(&ours);
  sigaddset(&ours, CANCEL_SIGNAL);
  target = context;
  sigaction(CANCEL_SIGNAL, &action, NULL);
  pthread_sigmask(context ? SIG_UNBLOCK : SIG_BLOCK, &ours, NULL);
}

void cancel_begin_job(uint32_t job) {
  running = job;
  cancel_if_wanted();
}
