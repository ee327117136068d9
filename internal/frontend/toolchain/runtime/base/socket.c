// Making sockets, joining them, and moving data.
#include "channel.h"

struct received {
  size_t size, full_size;
  struct endpoint from;
};

__EMTERP_BUILTIN(sock_open) int __emterp_sock_open(int family, int type, int *fd);
__EMTERP_BUILTIN(sock_pair) int __emterp_sock_pair(int type, int ends[2]);
__EMTERP_BUILTIN(sock_bind) int __emterp_sock_bind(int fd, const struct endpoint *at);
__EMTERP_BUILTIN(sock_listen) int __emterp_sock_listen(int fd, int backlog);
__EMTERP_BUILTIN(sock_connect) int __emterp_sock_connect(int fd, const struct endpoint *to);
__EMTERP_BUILTIN(sock_address) int __emterp_sock_address(int fd, int of_peer, struct endpoint *endpoint);
__EMTERP_BUILTIN(sock_receive) int __emterp_sock_receive(int fd, const struct iovec *vectors, int count, int flags, struct received *received);

enum { TYPE_FLAGS = SOCK_NONBLOCK | SOCK_CLOEXEC };

static int adopt(int fd, int flags) { return __emterp_adopt_channel(fd, flags & SOCK_NONBLOCK, flags & SOCK_CLOEXEC); }

__EMTERP_DEFAULT int socket(int family, int type, int protocol) {
  int fd, kind = type & ~TYPE_FLAGS;
  if (protocol != 0 && protocol != (kind == SOCK_STREAM ? IPPROTO_TCP : IPPROTO_UDP)) return result(EPROTONOSUPPORT);
  return result(__emterp_sock_open(family, kind, &fd)) ? -1 : adopt(fd, type);
}

__EMTERP_DEFAULT int socketpair(int family, int type, int protocol, int ends[2]) {
  if (family != AF_UNIX) return result(EOPNOTSUPP);
  if (result(protocol ? EPROTONOSUPPORT : __emterp_sock_pair(type & ~TYPE_FLAGS, ends))) return -1;
  adopt(ends[0], type);
  adopt(ends[1], type);
  return 0;
}

__EMTERP_DEFAULT int bind(int fd, const struct sockaddr *address, socklen_t size) {
  struct endpoint at;
  int error = __emterp_to_endpoint(address, size, &at);
  return result(error ? error : __emterp_sock_bind(fd, &at));
}

__EMTERP_DEFAULT int listen(int fd, int backlog) { return result(__emterp_sock_listen(fd, backlog)); }

__EMTERP_DEFAULT int connect(int fd, const struct sockaddr *address, socklen_t size) {
  struct endpoint to;
  int error = __emterp_to_endpoint(address, size, &to);
  if (error) return result(error);
  error = __emterp_sock_connect(fd, &to);
  while (must_restart(error)) {
    error = __emterp_sock_connect(fd, &to);
    if (error == EISCONN) return 0; // it went on meanwhile
  }
  return result(error);
}

static int get_address(int fd, int of_peer, struct sockaddr *address, socklen_t *size) {
  struct endpoint endpoint;
  if (result(__emterp_sock_address(fd, of_peer, &endpoint))) return -1;
  __emterp_from_endpoint(&endpoint, address, size);
  return 0;
}

__EMTERP_DEFAULT int getsockname(int fd, struct sockaddr *address, socklen_t *size) { return get_address(fd, 0, address, size); }
__EMTERP_DEFAULT int getpeername(int fd, struct sockaddr *address, socklen_t *size) { return get_address(fd, 1, address, size); }

static int accept_next(int listener, struct sockaddr *address, socklen_t *size, int flags) {
  __wasi_fd_t fd;
  int error;
  do error = flags & ~TYPE_FLAGS ? EINVAL : __wasi_sock_accept(listener, 0, &fd);
  while (must_restart(error));
  run_handlers();
  if (error) return result(error);
  if (address) get_address(fd, 1, address, size);
  return adopt(fd, flags);
}

__EMTERP_DEFAULT int accept(int fd, struct sockaddr *address, socklen_t *size) { return accept_next(fd, address, size, 0); }
__EMTERP_DEFAULT int accept4(int fd, struct sockaddr *address, socklen_t *size, int flags) { return accept_next(fd, address, size, flags); }

__EMTERP_DEFAULT int shutdown(int fd, int how) { return result(how < SHUT_RD || how > SHUT_RDWR ? EINVAL : __wasi_sock_shutdown(fd, how)); }

static ssize_t send_message(int fd, const struct iovec *vectors, int count, int flags, const struct sockaddr *address, socklen_t address_size) {
  struct endpoint to;
  size_t size = 0;
  int error = flags & MSG_OOB ? EOPNOTSUPP : address ? __emterp_to_endpoint(address, address_size, &to) : 0;
  run_handlers();
  if (!error) error = __emterp_send(fd, vectors, count, flags & ~ANY_DESCRIPTOR, address ? &to : NULL, &size);
  return error ? result(error) : size;
}

__EMTERP_DEFAULT ssize_t send(int fd, const void *data, size_t size, int flags) {
  return send_message(fd, &(struct iovec){(void *)data, size}, 1, flags, NULL, 0);
}

__EMTERP_DEFAULT ssize_t sendto(int fd, const void *data, size_t size, int flags, const struct sockaddr *address, socklen_t address_size) {
  return send_message(fd, &(struct iovec){(void *)data, size}, 1, flags, address, address_size);
}

__EMTERP_DEFAULT ssize_t sendmsg(int fd, const struct msghdr *message, int flags) {
  if (message->msg_control && message->msg_controllen) return result(EOPNOTSUPP);
  return send_message(fd, message->msg_iov, message->msg_iovlen, flags, message->msg_namelen ? message->msg_name : NULL, message->msg_namelen);
}

static int receive(int fd, const struct iovec *vectors, int count, int flags, struct received *got) {
  int error;
  do error = __emterp_sock_receive(fd, vectors, count, flags & (MSG_PEEK | MSG_DONTWAIT), got);
  while (must_restart(error));
  return error;
}

// Fills the rest of the buffers from a stream, until it ends or fails, and returns how much they hold.
static size_t receive_rest(int fd, const struct msghdr *message, size_t size, int flags) {
  size_t start = 0;
  for (const struct iovec *next = message->msg_iov; next < message->msg_iov + message->msg_iovlen; start += next++->iov_len) {
    for (struct received got; size < start + next->iov_len; size += got.size) {
      struct iovec rest = {(char *)next->iov_base + (size - start), start + next->iov_len - size};
      if (receive(fd, &rest, 1, flags, &got) || got.size == 0) return size;
    }
  }
  return size;
}

static ssize_t receive_message(int fd, struct msghdr *message, int flags) {
  struct received got;
  int error = flags & MSG_OOB ? EINVAL : receive(fd, message->msg_iov, message->msg_iovlen, flags, &got);
  if (!error && (flags & (MSG_WAITALL | MSG_PEEK)) == MSG_WAITALL && got.size > 0 && !got.from.family) { // only a datagram has a sender
    got.size = got.full_size = receive_rest(fd, message, got.size, flags);
  }
  run_handlers();
  if (error) return result(error);
  __emterp_from_endpoint(&got.from, message->msg_name, &message->msg_namelen);
  message->msg_controllen = 0;
  message->msg_flags = got.full_size > got.size ? MSG_TRUNC : 0;
  return flags & MSG_TRUNC ? got.full_size : got.size;
}

__EMTERP_DEFAULT ssize_t recvmsg(int fd, struct msghdr *message, int flags) { return receive_message(fd, message, flags); }

__EMTERP_DEFAULT ssize_t recv(int fd, void *buffer, size_t size, int flags) {
  return receive_message(fd, &(struct msghdr){.msg_iov = &(struct iovec){buffer, size}, .msg_iovlen = 1}, flags);
}

__EMTERP_DEFAULT ssize_t recvfrom(int fd, void *buffer, size_t size, int flags, struct sockaddr *address, socklen_t *address_size) {
  struct msghdr message = {address_size ? address : NULL, address_size ? *address_size : 0, &(struct iovec){buffer, size}, 1};
  ssize_t got = receive_message(fd, &message, flags);
  if (message.msg_name) *address_size = message.msg_namelen;
  return got;
}
