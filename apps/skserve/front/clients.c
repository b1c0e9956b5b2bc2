// Keeps a deadline for each connection, and closes those that miss it.
#include "skserve/front/clients.h"

#include "os/clock.h"

#include <math.h>
#include <stdlib.h>

enum {
  CHECK_EVERY_MS = 100,             // a check visits every connection
  MIN_BYTES_PER_SECOND = 256 << 10, // a slower client would tie up buffers for minutes
  IDLE_GRACE_MS = 250,              // when stopping, for a request that is already on its way
};

static client *add(clients *self, struct MHD_Connection *connection) {
  client *new = calloc(1, sizeof *new);
  if (!new)
    return NULL;
  new->socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
  const struct sockaddr *peer =
      MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
  socket_print_address(peer, new->address);
  client_reset_deadline(self, new, 0);
  new->next = self->first;
  if (new->next)
    new->next->previous = new;
  self->first = new;
  self->count++;
  return new;
}

void clients_notify(void *user, struct MHD_Connection *connection, void **slot,
                    enum MHD_ConnectionNotificationCode code) {
  clients *self = user;
  client *old = *slot;
  if (code == MHD_CONNECTION_NOTIFY_STARTED) {
    *slot = add(self, connection);
  } else if (old) {
    *(old->previous ? &old->previous->next : &self->first) = old->next;
    if (old->next)
      old->next->previous = old->previous;
    self->count--;
    free(old);
  }
}

client *client_of(struct MHD_Connection *connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static double slowest_ms(size_t bytes) {
  return (double)bytes * 1e3 / MIN_BYTES_PER_SECOND;
}

void client_reset_deadline(const clients *all, client *self, size_t bytes) {
  self->deadline_ms = skr_now_ms() + all->timeout_ms + slowest_ms(bytes);
}

void client_extend_deadline(const clients *all, client *self, size_t bytes) {
  self->deadline_ms = fmin(self->deadline_ms + slowest_ms(bytes), skr_now_ms() + all->timeout_ms);
}

int clients_check(clients *self) {
  const double now = skr_now_ms();
  if (now >= self->next_check_ms) {
    self->next_check_ms = now + CHECK_EVERY_MS;
    for (const client *each = self->first; each; each = each->next)
      if (each->deadline_ms != 0 && now > each->deadline_ms)
        socket_cut_off(each->socket); // libmicrohttpd notices, and closes it
  }
  return self->count ? CHECK_EVERY_MS : -1;
}

void clients_expire_idle(clients *self) {
  const double deadline = skr_now_ms() + IDLE_GRACE_MS;
  for (client *each = self->first; each; each = each->next)
    if (!each->in_request)
      each->deadline_ms = fmin(each->deadline_ms, deadline);
}
