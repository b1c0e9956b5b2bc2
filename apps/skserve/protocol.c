#include "skserve/protocol.h"

#include <errno.h>
#include <sys/socket.h>

bool protocol_send(int socket, const struct iovec parts[2], size_t *done) {
  struct iovec rest[2] = {parts[0], parts[1]};
  const size_t first = *done >= rest[0].iov_len;
  const size_t skipped = *done - first * rest[0].iov_len;
  rest[first].iov_base = (char *)rest[first].iov_base + skipped;
  rest[first].iov_len -= skipped;
  const struct msghdr message = {.msg_iov = rest + first, .msg_iovlen = 2 - first};
  const ssize_t count = sendmsg(socket, &message, MSG_NOSIGNAL);
  *done += count > 0 ? (size_t)count : 0;
  return count >= 0 || errno == EAGAIN || errno == EINTR;
}
