// Converting the addresses of sockets.
#include "channel.h"
#include <arpa/inet.h>
#include <net/if.h>

int __emterp_to_endpoint(const struct sockaddr *address, socklen_t size, struct endpoint *endpoint) {
  if (!address) return EFAULT;
  if (size < sizeof(sa_family_t)) return EINVAL;
  const struct sockaddr_in *v4 = (const void *)address;
  const struct sockaddr_in6 *v6 = (const void *)address;
  *endpoint = (struct endpoint){address->sa_family};
  switch (address->sa_family) {
  case AF_INET:
    if (size < sizeof *v4) return EINVAL;
    endpoint->port = ntohs(v4->sin_port);
    memcpy(endpoint->bytes, &v4->sin_addr, sizeof v4->sin_addr);
    return 0;
  case AF_INET6:
    if (size < sizeof *v6) return EINVAL;
    endpoint->port = ntohs(v6->sin6_port);
    memcpy(endpoint->bytes, &v6->sin6_addr, sizeof v6->sin6_addr);
    return 0;
  default: return EAFNOSUPPORT;
  }
}

void __emterp_from_endpoint(const struct endpoint *endpoint, struct sockaddr *address, socklen_t *size) {
  if (!address || !size) return;
  union {
    struct sockaddr_in6 v6;
    struct sockaddr_in v4;
  } full = {.v6 = {.sin6_family = endpoint->family, .sin6_port = htons(endpoint->port)}};
  socklen_t length = endpoint->family == AF_UNIX ? sizeof(sa_family_t) : 0;
  if (endpoint->family == AF_INET) {
    memcpy(&full.v4.sin_addr, endpoint->bytes, sizeof full.v4.sin_addr);
    length = sizeof full.v4;
  } else if (endpoint->family == AF_INET6) {
    memcpy(&full.v6.sin6_addr, endpoint->bytes, sizeof full.v6.sin6_addr);
    length = sizeof full.v6;
  }
  memcpy(address, &full, *size < length ? *size : length);
  *size = length;
}

__EMTERP_DEFAULT in_addr_t inet_addr(const char *text) {
  struct in_addr address;
  return inet_aton(text, &address) ? address.s_addr : INADDR_NONE;
}

__EMTERP_DEFAULT char *inet_ntoa(struct in_addr address) {
  static char text[INET_ADDRSTRLEN];
  inet_ntop(AF_INET, &address, text, sizeof text);
  return text;
}

__EMTERP_DEFAULT unsigned if_nametoindex(const char *name) { return errno = ENODEV, 0; }
__EMTERP_DEFAULT char *if_indextoname(unsigned index, char *name) { return errno = ENXIO, NULL; }
