// What the review server needs of the system. A call that fails leaves the cause in errno.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Listens on 127.0.0.1. A `port` of 0 becomes one that is free. Returns the socket, or -1.
int diff_os_listen_on_loopback(uint32_t *port);

// Up to 256 bytes that nobody can guess.
bool diff_os_random_bytes(void *bytes, size_t size);
