// Runs a program's jobs on a pool of threads, and stops cleanly on a signal.
//
// Each thread has its own session, and takes the next job that has not been started. With fewer
// jobs than cores, the spare cores are divided among the sessions.
#pragma once

#include "common/session.h"

// What a job knows of the thread that runs it.
typedef struct app_worker {
  app_session session;
  const char *subject;  // the file that warnings are about; a job sets it
  size_t warning_count; // in this job
  bool muted;           // warnings are dropped
  // If a job sets this, its warnings are also kept there, each with a zero byte after it.
  app_bytes *warnings;
} app_worker;

// Each call gets the full --timeout.
typedef void (*app_job)(void *user, app_worker *worker, size_t index);

typedef struct app_jobs {
  const app_settings *settings;
  size_t count;
  app_job run;
  void *user;

  // The files that the jobs will write. If any of them exists, `scan` is called for every job
  // before the first one runs, and should pass the job's documents to app_session_scan(). So the
  // order of the jobs does not decide which files are protected. Either may be NULL.
  const app_outputs *outputs;
  app_job scan;

  bool quiet;            // no warnings and no progress bar
  bool exits_afterwards; // for a single job: the process ends next, so its context is left open
  int timeout_status;    // the exit status if a single job is still blocked after its timeout
} app_jobs;

// Runs every job, or fails before the first. On SIGINT, SIGTERM or SIGHUP it cancels the running
// jobs, lets them clean up, and then ends the process by that signal. It makes the process ignore
// SIGPIPE and SIGXFSZ, so that a failed write is an error like any other.
bool app_run_jobs(const app_jobs *jobs, app_error *error);

// Whether a signal has asked the jobs to stop. A job that fails then need not say why.
bool app_jobs_interrupted(void);
