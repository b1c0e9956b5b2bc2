// A worker process as the front sees it. None of these calls blocks.
#pragma once

#include "skserve/protocol.h"

typedef struct process {
  int pid;               // 0 once it has been reaped
  int socket;            // -1 once it has been closed
  size_t sent, received; // bytes of the current job and of its result
  job_result result;
  char *body; // followed by the watched files; whoever takes it sets this to NULL
} process;

// Starts this same executable. It leads a process group of its own, so that a Ctrl-C reaches only
// the front.
bool process_start(process *self, char *const arguments[], app_error *error);

typedef enum progress { PROGRESS_WAITING, PROGRESS_DONE, PROGRESS_BROKEN } progress;

// Reads what has arrived of a result and its body. An invalid result is PROGRESS_BROKEN.
progress process_receive(process *self, uint64_t max_bytes);

uint64_t process_resident_bytes(const process *self);

// Closes the socket, which makes an idle worker exit.
void process_disconnect(process *self);
void process_kill(process *self);

// Returns true once the process has ended, and describes its end in `how`.
bool process_reap(process *self, app_error *how);

// ---- This process

// Makes it end with the front, and keep up to `retained_bytes` of freed memory for its next job.
void process_become_worker(int retained_bytes);

// Overwrites a variable's value, so that no process which this one starts can learn it.
void process_erase_variable(const char *name);

// At most 256 of them.
void process_random_bytes(void *bytes, size_t size);

// Each is NAME=VALUE, and NULL follows the last.
char **process_environment(void);
