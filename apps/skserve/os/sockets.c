// Listening, sending and receiving, on POSIX sockets.
#include "skserve/os/sockets.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

_Static_assert(ADDRESS_SIZE >= INET6_ADDRSTRLEN, "an address must fit");

static bool is_loopback(const struct sockaddr *address) {
  if (address->sa_family == AF_INET6)
    return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
  return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

static int open_socket(const struct addrinfo *address, char url[URL_SIZE]) {
  const int on = 1;
  const int listener = socket(address->ai_family, SOCK_STREAM, 0);
  if (listener < 0)
    return -1;
  struct sockaddr_storage bound;
  socklen_t size = sizeof bound;
  if (fcntl(listener, F_SETFD, FD_CLOEXEC) != 0 || fcntl(listener, F_SETFL, O_NONBLOCK) != 0 ||
      setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(listener, address->ai_addr, address->ai_addrlen) != 0 ||
      listen(listener, SOMAXCONN) != 0 ||
      getsockname(listener, (struct sockaddr *)&bound, &size) != 0) {
    const int cause = errno;
    close(listener);
    errno = cause;
    return -1;
  }
  char host[64] = "";
  char port[8] = "";
  getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
              NI_NUMERICHOST | NI_NUMERICSERV);
  const bool six = address->ai_family == AF_INET6;
  snprintf(url, URL_SIZE, "http://%s%s%s:%s", six ? "[" : "", host, six ? "]" : "", port);
  return listener;
}

int socket_listen(const char *host, uint16_t port, bool only_loopback, char url[URL_SIZE],
                  bool *beyond_loopback, app_error *error) {
  char digits[8];
  snprintf(digits, sizeof digits, "%u", port);
  const struct addrinfo wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
  struct addrinfo *found = NULL;
  const int cause = getaddrinfo(host, digits, &wanted, &found);
  *beyond_loopback = !cause && only_loopback && !is_loopback(found->ai_addr);
  if (cause) {
    app_fail(error, "--host %s: %s", host, gai_strerror(cause));
    return -1;
  }
  const int listener = *beyond_loopback ? -1 : open_socket(found, url);
  if (listener < 0 && !*beyond_loopback)
    app_fail(error, "cannot listen on %s port %s: %s", host, digits, strerror(errno));
  freeaddrinfo(found);
  return listener;
}

bool socket_is_numeric_address(const char *host) {
  struct in6_addr address;
  return inet_pton(AF_INET, host, &address) == 1 || inet_pton(AF_INET6, host, &address) == 1;
}

void socket_print_address(const struct sockaddr *address, char text[ADDRESS_SIZE]) {
  const size_t size =
      address->sa_family == AF_INET6 ? sizeof(struct sockaddr_in6) : sizeof(struct sockaddr_in);
  getnameinfo(address, size, text, ADDRESS_SIZE, NULL, 0, NI_NUMERICHOST);
}

bool socket_has_hung_up(int socket) {
#ifdef POLLRDHUP
  return poll(&(struct pollfd){.fd = socket, .events = POLLRDHUP}, 1, 0) > 0;
#else // macOS says POLLHUP for the same
  struct pollfd state = {.fd = socket, .events = POLLIN};
  return poll(&state, 1, 0) > 0 && state.revents & (POLLHUP | POLLERR);
#endif
}

void socket_cut_off(int socket) {
  shutdown(socket, SHUT_RDWR);
}

bool socket_send(int socket, const socket_bytes parts[2], size_t *done) {
  struct iovec rest[2] = {{.iov_base = (void *)parts[0].data, .iov_len = parts[0].size},
                          {.iov_base = (void *)parts[1].data, .iov_len = parts[1].size}};
  const size_t first = *done >= rest[0].iov_len;
  const size_t skipped = *done - first * rest[0].iov_len;
  rest[first].iov_base = (char *)rest[first].iov_base + skipped;
  rest[first].iov_len -= skipped;
  const struct msghdr message = {.msg_iov = rest + first, .msg_iovlen = 2 - first};
  const ssize_t count = sendmsg(socket, &message, MSG_NOSIGNAL);
  *done += count > 0 ? (size_t)count : 0;
  return count >= 0 || errno == EAGAIN || errno == EINTR;
}

bool socket_receive(int socket, void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = recv(socket, (char *)bytes + done, size - done, MSG_WAITALL);
    if (count == 0 || (count < 0 && errno != EINTR))
      return false;
    done += count > 0 ? (size_t)count : 0;
  }
  return true;
}
