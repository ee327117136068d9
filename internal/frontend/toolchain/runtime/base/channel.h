// What pipes, sockets and the resolver share.
#include "signals.h"
#include <netinet/in.h>
#include <sys/socket.h>

// An address as the host takes it. The port is a plain number, and IPv4 uses the first four bytes.
struct endpoint {
  uint16_t family, port;
  uint8_t bytes[16];
};

// Returns an error number.
int __emterp_to_endpoint(const struct sockaddr *address, socklen_t size, struct endpoint *endpoint);
// Stores as much as fits, and the full size. The address may be null.
void __emterp_from_endpoint(const struct endpoint *endpoint, struct sockaddr *address, socklen_t *size);

// Applies the flags that a new descriptor was asked to have, and returns it.
int __emterp_adopt_channel(int fd, int nonblocking, int closes_on_exec);

// A flag of fd_send beside the MSG_ ones: the descriptor need not be a socket.
enum { ANY_DESCRIPTOR = 0x8 };

// Returns an error number, and raises SIGPIPE. The endpoint may be null.
int __emterp_send(int fd, const struct iovec *vectors, int count, int flags, const struct endpoint *to, size_t *size);
