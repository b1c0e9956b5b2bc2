// A listening socket and random bytes, on POSIX.
#include "skdiff/os/loopback.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <unistd.h>

int diff_os_listen_on_loopback(uint32_t *port) {
  struct sockaddr_in address = {.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)*port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  socklen_t size = sizeof address;
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  if (listener < 0)
    return -1;
  if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
      fcntl(listener, F_SETFL, O_NONBLOCK) != 0 ||
      bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, SOMAXCONN) != 0 ||
      getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
    const int cause = errno;
    close(listener);
    errno = cause;
    return -1;
  }
  *port = ntohs(address.sin_port);
  return listener;
}

bool diff_os_random_bytes(void *bytes, size_t size) {
  return getentropy(bytes, size) == 0;
}
