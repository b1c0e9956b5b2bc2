// What the front's loop waits for: descriptors that become ready, and signals.
#pragma once

#include <poll.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct pollfd io_event;

// That `file` can be written, or else read. A negative one is never ready.
static inline io_event event_for(int file, bool writing) {
  return (io_event){.fd = file, .events = writing ? POLLOUT : POLLIN};
}

// Waits for any of them, but no longer than `ms` unless that is negative.
static inline void events_wait(io_event *events, size_t count, int ms) {
  poll(events, count, ms);
}

static inline bool event_happened(io_event event) {
  return event.revents;
}

// Returns a descriptor that is readable once SIGTERM, SIGINT or SIGHUP has come, or -1.
int events_catch_signals(void);

// The name of the next signal that has come, or NULL. All but SIGHUP ask the service to stop.
const char *events_take_signal(int signals, bool *stop);

// The flags that start libmicrohttpd for this loop, and a descriptor that is readable when it has
// work. Ask for that before each wait.
struct MHD_Daemon;
unsigned events_http_flags(void);
int events_http_descriptor(struct MHD_Daemon *daemon);

// Raises the limit on open descriptors towards `wanted`, and returns how many of those there can
// be.
size_t events_allow_descriptors(size_t wanted);
