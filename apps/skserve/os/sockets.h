// Sockets: the one that the service listens on, its clients', and those between it and its workers.
#pragma once

#include "common/options.h"

enum { URL_SIZE = 96, ADDRESS_SIZE = 46 }; // the second holds any IPv6 address

// Returns a socket that listens at `host`, and sets its `url`; or -1. With `only_loopback` any
// other address fails, and then sets `*beyond_loopback` and no message.
int socket_listen(const char *host, uint16_t port, bool only_loopback, char url[URL_SIZE],
                  bool *beyond_loopback, app_error *error);

bool socket_is_numeric_address(const char *host);

struct sockaddr;
void socket_print_address(const struct sockaddr *address, char text[ADDRESS_SIZE]);

// Whether the other end has closed it, or at least will send no more.
bool socket_has_hung_up(int socket);

// Ends the connection, but leaves the descriptor to its owner.
void socket_cut_off(int socket);

typedef struct socket_bytes {
  const void *data;
  size_t size;
} socket_bytes;

// Sends more of two runs of bytes, the second after the first, and adds to `done`. Returns false if
// the other end is gone.
bool socket_send(int socket, const socket_bytes parts[2], size_t *done);

// Waits for all of `size` bytes. Returns false if the other end is gone.
bool socket_receive(int socket, void *bytes, size_t size);
