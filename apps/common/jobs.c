#include "common/jobs.h"

#include "common/terminal.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
  MAX_THREADS = 64,       // that run jobs; further cores go to the threads within each session
  MAX_OPENCL_THREADS = 2, // one reads or writes files while the other has the device
  MAX_WARNINGS = 100,     // for one job, so that one bad file cannot flood a log
  GRACE_SECONDS = 2,      // after a signal, for a job that is blocked in the system or a driver
};

typedef struct pool_thread {
  app_worker worker;
  struct thread_pool *pool;
  pthread_t id;
  _Atomic(skr_context *) context; // its session's, for the signal handler
} pool_thread;

typedef struct thread_pool {
  const app_jobs *jobs;
  app_settings settings; // of each session
  atomic_size_t jobs_started, jobs_done;
  size_t thread_count;
  pool_thread threads[MAX_THREADS];
} thread_pool;

// ---- Signals

static _Atomic(thread_pool *) current_pool;
static atomic_int caught_signal, running_handlers;
static char timeout_message[256];
static int timeout_status;

static void end_by_signal(int number) {
  signal(number, SIG_DFL);
  raise(number);
}

// The first signal cancels the running jobs. A second one, or the alarm, ends the process.
static void on_interrupt(int number) {
  const int saved_errno = errno;
  running_handlers++;
  const thread_pool *pool = current_pool;
  if (atomic_exchange(&caught_signal, number) || !pool)
    end_by_signal(number);
  for (size_t i = 0; pool && i < pool->thread_count; i++)
    skr_context_cancel(pool->threads[i].context);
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
  (void)!write(STDERR_FILENO, timeout_message, strlen(timeout_message));
  _exit(timeout_status);
}

// There is no SA_RESTART, so that a blocked read or write returns. A signal that the parent
// ignored, as nohup does, stays ignored.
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

// The library cannot check its clock while a pipe or a driver blocks it. So an alarm ends the
// process a second after the library should have stopped by itself.
static void arm_watchdog(const app_jobs *jobs) {
  const double timeout = jobs->settings->timeout;
  timeout_status = jobs->timeout_status;
  snprintf(timeout_message, sizeof timeout_message,
           "%s: over the limit of %.0f ms (--timeout raises it)\n", program_invocation_short_name,
           timeout * 1e3);
  alarm((unsigned)ceil(timeout) + 1);
}

// Call this before destroying a context: a handler on another thread may still be cancelling it.
static void wait_for_handlers(void) {
  while (running_handlers)
    sched_yield();
}

bool app_jobs_interrupted(void) {
  return caught_signal;
}

// ---- One thread

static void on_warning(void *user, uint32_t line, const char *message) {
  app_worker *worker = user;
  if (++worker->warning_count == MAX_WARNINGS + 1)
    app_say("%s: further warnings are left out", worker->subject);
  if (worker->warning_count > MAX_WARNINGS)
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

// A device that the user named is opened now. Its absence is then reported once and not for each
// job, and our signal handlers replace those that its driver installs.
static bool open_session(pool_thread *thread, app_session *session, app_error *error) {
  const app_jobs *jobs = thread->pool->jobs;
  const app_settings *settings = &thread->pool->settings;
  if (!app_session_open(session, settings, error))
    return false;
  session->outputs = jobs->outputs;
  skr_context *context = session->context;
  if (!jobs->quiet)
    skr_context_on_warning(context, on_warning, &thread->worker);
  if (jobs->count == 1)
    skr_context_on_progress(context, on_progress, NULL);
  if ((!app_names_opencl(settings) && !settings->context.config) ||
      skr_context_open(context) == SKR_OK)
    return true;
  return app_fail(error, "%s", skr_context_message(context));
}

// Swaps the thread's session for an empty one. If that cannot be opened, the old one stays.
static void renew_session(pool_thread *thread) {
  app_session spare;
  if (open_session(thread, &spare, &(app_error){0})) {
    const app_session old = thread->worker.session;
    thread->worker.session = spare;
    thread->context = spare.context;
    spare = old;
    wait_for_handlers();
  }
  app_session_close(&spare);
}

static void *take_jobs(void *user) {
  pool_thread *thread = user;
  thread_pool *pool = thread->pool;
  const app_jobs *jobs = pool->jobs;
  app_worker *worker = &thread->worker;
  for (size_t index = 0; (index = pool->jobs_started++) < jobs->count;) {
    if (app_session_holds_much_memory(&worker->session))
      renew_session(thread);
    skr_context_set_timeout(worker->session.context, jobs->settings->timeout);
    if (app_jobs_interrupted()) // checked after the call above, which clears a cancellation
      break;
    worker->warning_count = 0;
    jobs->run(jobs->user, worker, index);
    if (jobs->count > 1)
      app_progress_show((double)++pool->jobs_done / (double)jobs->count);
  }
  return NULL;
}

// ---- The pool

// Returns how many jobs run at once, and sets the number of threads within each session.
static size_t divide_cores(app_settings *settings, size_t job_count) {
  skr_context *probe = NULL;
  if (job_count < 2 || skr_context_create(&settings->context, &probe) != SKR_OK)
    return 1;
  const size_t cores = skr_context_threads(probe);
  skr_context_destroy(probe);
  const size_t limit = app_names_opencl(settings) ? MAX_OPENCL_THREADS : MAX_THREADS;
  const size_t at_once = MIN(MIN(job_count, cores), limit);
  settings->context.threads = (uint32_t)((cores + at_once - 1) / at_once);
  return at_once;
}

// The caller is the first thread. If another cannot be started, the rest take its jobs.
static bool run_threads(thread_pool *pool, app_error *error) {
  const app_settings *settings = &pool->settings;
  pool_thread *threads = pool->threads;
  size_t started = 1;
  while (started < pool->thread_count &&
         app_start_thread(settings, &threads[started].id, take_jobs, &threads[started]))
    started++;
  const bool ran = app_call_with_stack(settings, take_jobs, &threads[0], error) || started > 1;
  while (--started)
    pthread_join(threads[started].id, NULL);
  return ran;
}

static bool run_with_signals_caught(thread_pool *pool, app_error *error) {
  const app_jobs *jobs = pool->jobs;
  current_pool = pool;
  catch_signals();
  const bool watched = jobs->count == 1 && jobs->settings->timeout > 0;
  if (watched)
    arm_watchdog(jobs);
  if (!jobs->quiet)
    app_progress_begin(jobs->count > 1 ? jobs->count : 0);
  const bool ran = run_threads(pool, error);
  app_progress_end();
  current_pool = NULL;
  wait_for_handlers();
  if (caught_signal)
    end_by_signal(caught_signal);
  if (watched)
    alarm(0);
  return ran;
}

static bool run_pool(const app_jobs *jobs, app_error *error) {
  thread_pool pool = {.jobs = jobs, .settings = *jobs->settings};
  const size_t wanted = divide_cores(&pool.settings, jobs->count);
  bool opened = true;
  while (opened && pool.thread_count < wanted) {
    pool_thread *thread = &pool.threads[pool.thread_count++];
    thread->pool = &pool;
    opened = open_session(thread, &thread->worker.session, error);
    thread->context = thread->worker.session.context;
  }
  const bool ran = opened && run_with_signals_caught(&pool, error);
  for (size_t i = 0; i < pool.thread_count; i++)
    app_session_close(&pool.threads[i].worker.session);
  return ran;
}

// The scan has sessions of its own, since a font set gives some warnings only once. It draws
// nothing, so it needs no device.
static bool run_scan(const app_jobs *jobs, app_error *error) {
  app_settings settings = *jobs->settings;
  settings.context.device = "native";
  settings.context.config = NULL;
  app_jobs scan = *jobs;
  scan.settings = &settings;
  scan.run = jobs->scan;
  scan.quiet = true;
  return run_pool(&scan, error);
}

bool app_run_jobs(const app_jobs *jobs, app_error *error) {
  const bool needs_scan = jobs->scan && jobs->outputs->any_exists;
  return (!needs_scan || run_scan(jobs, error)) && run_pool(jobs, error);
}
