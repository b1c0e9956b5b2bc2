#include "common/crew.h"

#include "common/terminal.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  MOST_MEMBERS = 64,
  MOST_OPENCL_MEMBERS = 2, // one reads or writes while the other has the device
  MOST_WARNINGS = 100,
  GRACE_SECONDS = 2, // for work that is blocked in the system or in a driver
};

typedef struct member {
  app_worker worker;
  struct shift *shift;
  pthread_t thread;
  _Atomic(skr_context *) context; // its session's, for the signal handler
} member;

typedef struct shift {
  const app_crew *crew;
  app_settings settings; // of each session
  atomic_size_t jobs_taken, jobs_done;
  size_t member_count;
  member members[MOST_MEMBERS];
} shift;

// ---- Signals

static _Atomic(shift *) current_shift;
static atomic_int caught_signal, running_handlers;
static char overdue_message[256];
static int overdue_status;

static void end_by_signal(int number) {
  signal(number, SIG_DFL);
  raise(number);
}

static void on_interrupt(int number) {
  const int saved_errno = errno;
  running_handlers++;
  const shift *self = current_shift;
  if (atomic_exchange(&caught_signal, number) || !self)
    end_by_signal(number);
  for (size_t i = 0; self && i < self->member_count; i++)
    skr_context_cancel(self->members[i].context);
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
  (void)!write(STDERR_FILENO, overdue_message, strlen(overdue_message));
  _exit(overdue_status);
}

// Without SA_RESTART, so that a blocked read or write returns. A signal that the parent ignored,
// as nohup does, stays ignored.
static void catch_signals(void) {
  static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
  for (size_t i = 0; i < APP_COUNT_OF(interrupts); i++) {
    struct sigaction before;
    sigaction(interrupts[i], &(struct sigaction){.sa_handler = on_interrupt}, &before);
    if (before.sa_handler == SIG_IGN)
      signal(interrupts[i], SIG_IGN);
  }
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

// The library looks at its clock only while it runs, and not while a pipe or a driver blocks it.
static void arm_watchdog(const app_crew *crew) {
  const double timeout = crew->settings->timeout;
  overdue_status = crew->failure_status;
  snprintf(overdue_message, sizeof overdue_message,
           "%s: over the limit of %.0f ms (--timeout raises it)\n", program_invocation_short_name,
           timeout * 1e3);
  alarm((unsigned)ceil(timeout) + 1);
}

// A handler on another thread may still be using what it found.
static void wait_for_handlers(void) {
  while (running_handlers)
    sched_yield();
}

bool app_crew_interrupted(void) {
  return caught_signal;
}

// ---- Jobs

static void on_warning(void *user, uint32_t line, const char *message) {
  app_worker *worker = user;
  if (++worker->warnings == MOST_WARNINGS + 1)
    app_say("%s: further warnings are left out", worker->subject);
  if (worker->warnings > MOST_WARNINGS)
    return;
  if (line)
    app_say("%s:%u: warning: %s", worker->subject, line, message);
  else
    app_say("%s: warning: %s", worker->subject, message);
}

static bool on_progress(void *user, double done) {
  (void)user;
  app_progress_show(done);
  return true;
}

// A device that was named is opened now, so that its absence is said once and not for each job,
// and so that the signal handlers which its driver installs come before ours.
static bool open_session(member *own, app_session *session, app_error *error) {
  const app_crew *crew = own->shift->crew;
  const app_settings *settings = &own->shift->settings;
  if (!app_session_open(session, settings, error))
    return false;
  skr_context *context = session->context;
  if (!crew->quiet)
    skr_context_on_warning(context, on_warning, &own->worker);
  if (crew->job_count == 1)
    skr_context_on_progress(context, on_progress, NULL);
  if ((!app_names_opencl(settings) && !settings->context.config) ||
      skr_context_open(context) == SKR_OK)
    return true;
  return app_fail(error, "%s", skr_context_message(context));
}

static void renew_session(member *own) {
  app_session spare;
  if (open_session(own, &spare, &(app_error){0})) {
    const app_session old = own->worker.session;
    own->worker.session = spare;
    own->context = spare.context;
    spare = old;
    wait_for_handlers();
  }
  app_session_close(&spare);
}

static void *work(void *user) {
  member *own = user;
  shift *self = own->shift;
  const app_crew *crew = self->crew;
  app_worker *worker = &own->worker;
  for (size_t index = 0; (index = self->jobs_taken++) < crew->job_count;) {
    if (app_session_crowded(&worker->session))
      renew_session(own);
    skr_context_set_timeout(worker->session.context, crew->settings->timeout);
    if (app_crew_interrupted()) // after the call above, which forgets a cancellation
      break;
    worker->warnings = 0;
    crew->job(crew->user, worker, index);
    if (crew->job_count > 1)
      app_progress_show((double)++self->jobs_done / (double)crew->job_count);
  }
  return NULL;
}

// If a thread cannot be had, the others do its share.
static bool work_together(shift *self, app_error *error) {
  const app_settings *settings = self->crew->settings;
  member *members = self->members;
  size_t started = 1;
  while (started < self->member_count &&
         app_start_thread(settings, &members[started].thread, work, &members[started]))
    started++;
  const bool worked = app_call_deep(settings, work, &members[0], error) || started > 1;
  while (--started)
    pthread_join(members[started].thread, NULL);
  return worked;
}

// ---- Setting up

static size_t least(size_t a, size_t b) {
  return a < b ? a : b;
}

// Sets the threads of each member's context, and returns how many members there are.
static size_t divide_cores(app_settings *settings, size_t jobs) {
  skr_context *probe = NULL;
  if (jobs < 2 || skr_context_create(&settings->context, &probe) != SKR_OK)
    return 1;
  const uint32_t threads = skr_context_threads(probe);
  skr_context_destroy(probe);
  const size_t members =
      least(least(jobs, threads), app_names_opencl(settings) ? MOST_OPENCL_MEMBERS : MOST_MEMBERS);
  settings->context.threads = (uint32_t)((threads + members - 1) / members);
  return members;
}

static bool hire(shift *self, app_error *error) {
  member *own = &self->members[self->member_count++];
  app_session *session = &own->worker.session;
  own->shift = self;
  if (!open_session(own, session, error))
    return false;
  own->context = session->context;
  // It may have come from a pipe, which can be read only once.
  const char **stylesheet = &self->settings.document.stylesheet;
  if (session->stylesheet && !*stylesheet && !(*stylesheet = strdup(session->stylesheet)))
    return app_fail(error, "out of memory");
  return true;
}

static bool run_shift(shift *self, app_error *error) {
  const app_crew *crew = self->crew;
  current_shift = self;
  catch_signals();
  const bool watched = crew->job_count == 1 && crew->settings->timeout > 0;
  if (watched)
    arm_watchdog(crew);
  if (!crew->quiet)
    app_progress_begin(crew->job_count > 1 ? crew->job_count : 0);
  const bool worked = work_together(self, error);
  app_progress_end();
  current_shift = NULL;
  wait_for_handlers();
  if (caught_signal)
    end_by_signal(caught_signal);
  if (watched)
    alarm(0);
  return worked;
}

bool app_crew_run(const app_crew *crew, app_error *error) {
  shift self = {.crew = crew, .settings = *crew->settings};
  const size_t members = divide_cores(&self.settings, crew->job_count);
  bool hired = true;
  while (hired && self.member_count < members)
    hired = hire(&self, error);
  const bool done = hired && run_shift(&self, error);
  for (size_t i = 0; i < self.member_count; i++)
    app_session_close(&self.members[i].worker.session);
  free((char *)self.settings.document.stylesheet);
  return done;
}
