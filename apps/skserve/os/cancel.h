// Cancelling a worker's job from the front. The signal carries the job's number, so one that comes
// early is remembered, and one that comes late does not hit the next job.
#pragma once

#include <skrender/context.h>

// In the front. Jobs are numbered from 1.
void cancel_send(int pid, uint32_t job);

// In a worker: from now on the calling thread takes the signal, and cancels `context`. With NULL
// the signal waits. Threads inherit that, so use NULL whenever a device is opened or closed.
void cancel_listen(skr_context *context);

// Names the job that begins. Call it after skr_context_set_timeout(), which forgets a cancellation.
void cancel_begin_job(uint32_t job);
