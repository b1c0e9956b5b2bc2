// A crew does a program's jobs on all cores, and stops cleanly when the program is told to.
//
// Each thread has a session of its own, and takes the next job that nobody has. With fewer jobs
// than cores, the sessions share the spare cores among them.
#pragma once

#include "common/session.h"

typedef struct app_worker {
  app_session session;
  const char *subject; // the file that warnings are about; a job sets it
  size_t warnings;     // in this job
} app_worker;

// Each call is given the settings' timeout afresh.
typedef void (*app_job)(void *user, app_worker *worker, size_t index);

typedef struct app_crew {
  const app_settings *settings;
  size_t job_count;
  app_job job;
  void *user;
  bool quiet;         // no warnings and no progress bar
  int failure_status; // to exit with, if a lone job is blocked past its timeout
} app_crew;

// Does every job, or fails before the first. On SIGINT, SIGTERM or SIGHUP it cancels the jobs in
// hand, lets them clean up, and then ends the process by that signal. It has the process ignore
// SIGPIPE and SIGXFSZ, so that a write which fails is an error like any other.
bool app_crew_run(const app_crew *crew, app_error *error);

// Whether a signal has asked the crew to stop. A job that fails then need not say why.
bool app_crew_interrupted(void);
