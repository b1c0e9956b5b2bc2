// Running a part of a test in a child of fork().
#pragma once

#include "support/test.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

// Whether `work` returns true there. One that hangs is ended after a minute, and counts as false.
static inline bool succeeds_in_child(bool (*work)(void *user), void *user) {
  const pid_t child = fork();
  if (child == 0) {
    signal(SIGALRM, SIG_DFL);
    alarm(60);
    _exit(!work(user));
  }
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}
