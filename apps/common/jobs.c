// Runs a program's jobs on several threads, each with a session of its own.
#include "common/jobs.h"

#include "common/os/process.h"
#include "common/terminal.h"
#include "os/file.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum {
  MAX_THREADS = 64,       // that run jobs; further cores go to the threads within each session
  MAX_OPENCL_THREADS = 2, // one reads or writes files while the other has the device
  MAX_WARNINGS = 100,     // for one job, so that one bad file cannot flood a log
};

typedef struct pool_thread {
  app_worker worker;
  struct thread_pool *pool;
  skr_thread *id;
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

// Before a context is destroyed it is taken out of here, and app_os_wait_for_cancel() is called.
static _Atomic(thread_pool *) current_pool;

// Between pools there is nothing to wind up.
static void cancel_jobs(void) {
  const thread_pool *pool = current_pool;
  if (!pool)
    app_os_end_if_interrupted();
  for (size_t i = 0; pool && i < pool->thread_count; i++)
    skr_context_cancel(pool->threads[i].context);
}

// The library cannot check its clock while a pipe or a driver blocks it. So the process ends a
// second after the library should have stopped by itself.
static void arm_watchdog(const app_jobs *jobs) {
  static char message[256];
  const double timeout = jobs->settings->timeout;
  snprintf(message, sizeof message, "%s: over the limit of %.0f ms (--timeout raises it)\n",
           app_os_program_name(), timeout * 1e3);
  app_os_set_watchdog((unsigned)ceil(timeout) + 1, message, jobs->timeout_status);
}

bool app_jobs_interrupted(void) {
  return app_os_interrupted();
}

// ---- One thread

static void on_warning(void *user, uint32_t line, const char *message) {
  pool_thread *thread = user;
  app_worker *worker = &thread->worker;
  const bool shown = !thread->pool->jobs->quiet;
  if (worker->muted || (!shown && !worker->warnings) || ++worker->warning_count > MAX_WARNINGS + 1)
    return;
  char text[2 * SKR_PATH_BYTES];
  if (worker->warning_count > MAX_WARNINGS)
    snprintf(text, sizeof text, "%s: further warnings are left out", worker->subject);
  else if (line)
    snprintf(text, sizeof text, "%s:%u: warning: %s", worker->subject, line, message);
  else
    snprintf(text, sizeof text, "%s: warning: %s", worker->subject, message);
  if (shown)
    app_say("%s", text);
  if (worker->warnings)
    (void)app_bytes_append(worker->warnings, text, strlen(text) + 1);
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
  skr_fonts_use_index(session->fonts, true);
  skr_context *context = session->context;
  skr_context_on_warning(context, on_warning, thread);
  if (jobs->count == 1)
    skr_context_on_progress(context, on_progress, NULL);
  if ((!app_names_opencl(settings) && !settings->context.config) ||
      skr_context_open(context) == SKR_OK)
    return true;
  return app_context_fail(context, error);
}

// Swaps the thread's session for an empty one. If that cannot be opened, the old one stays.
static void renew_session(pool_thread *thread) {
  app_session spare;
  if (open_session(thread, &spare, &(app_error){0})) {
    const app_session old = thread->worker.session;
    thread->worker.session = spare;
    thread->context = spare.context;
    spare = old;
    app_os_wait_for_cancel();
  }
  app_session_close(&spare);
}

static void take_jobs(void *user) {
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
    worker->warnings = NULL;
    jobs->run(jobs->user, worker, index);
    if (jobs->count > 1)
      app_progress_show((double)++pool->jobs_done / (double)jobs->count);
  }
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
  const size_t usable = cores < limit ? cores : limit;
  const size_t at_once = job_count < usable ? job_count : usable;
  settings->context.threads = (uint32_t)((cores + at_once - 1) / at_once);
  return at_once;
}

// The caller is the first thread. If another cannot be started, the rest take its jobs.
static bool run_threads(thread_pool *pool, app_error *error) {
  const app_settings *settings = &pool->settings;
  pool_thread *threads = pool->threads;
  size_t started = 1;
  while (started < pool->thread_count &&
         (threads[started].id = app_start_thread(settings, take_jobs, &threads[started])))
    started++;
  const bool ran = app_call_with_stack(settings, take_jobs, &threads[0], error) || started > 1;
  while (--started)
    skr_thread_join(threads[started].id);
  return ran;
}

static bool run_with_signals_caught(thread_pool *pool, app_error *error) {
  const app_jobs *jobs = pool->jobs;
  current_pool = pool;
  app_os_catch_interrupts(cancel_jobs);
  const bool watched = jobs->count == 1 && jobs->settings->timeout > 0;
  if (watched)
    arm_watchdog(jobs);
  if (!jobs->quiet)
    app_progress_begin(jobs->count > 1 ? jobs->count : 0);
  const bool ran = run_threads(pool, error);
  app_progress_end();
  current_pool = NULL;
  app_os_wait_for_cancel();
  app_os_end_if_interrupted();
  if (watched)
    app_os_set_watchdog(0, "", 0);
  return ran;
}

// A context that is left open is kept here, so that a leak checker still finds it.
static skr_context *volatile left_open;

// The fonts are always closed, since that stores their index. So is an OpenCL device, whose driver
// may have threads that must end before the process does.
static void end_session(const app_jobs *jobs, app_session *session) {
  const skr_device_info *device = session->context ? skr_context_device(session->context) : NULL;
  if (jobs->exits_afterwards && device && strcmp(device->kind, "native") == 0) {
    left_open = session->context;
    session->context = NULL;
  }
  app_session_close(session);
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
    end_session(jobs, &pool.threads[i].worker.session);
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
