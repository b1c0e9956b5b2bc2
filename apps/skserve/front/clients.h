// Connections and their deadlines. libmicrohttpd times out only silence, which a client that sends
// a byte now and then never reaches.
#pragma once

#include "skserve/os/sockets.h"

#include <microhttpd.h>

#include <stdbool.h>

typedef struct client {
  struct client *previous, *next;
  int socket;
  double deadline_ms; // 0 while the client waits for us
  bool in_request;    // its headers have come, and its reply has not gone
  char address[ADDRESS_SIZE];
} client;

typedef struct clients {
  client *first;
  size_t count;
  double timeout_ms;
  double next_check_ms;
} clients;

// For MHD_OPTION_NOTIFY_CONNECTION, with a `clients`.
void clients_notify(void *user, struct MHD_Connection *connection, void **slot,
                    enum MHD_ConnectionNotificationCode code);

// NULL if there was no memory for it.
client *client_of(struct MHD_Connection *connection);

// Gives the client the whole timeout, plus time to download `bytes`.
void client_reset_deadline(const clients *all, client *self, size_t bytes);

// Adds time for the bytes that it has uploaded, up to one timeout from now.
void client_extend_deadline(const clients *all, client *self, size_t bytes);

// Cuts off the clients whose time is up. Returns the milliseconds to the next call, or -1.
int clients_check(clients *self);

// For stopping: closes idle connections unless they begin a request very soon.
void clients_expire_idle(clients *self);
