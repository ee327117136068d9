// The addresses of names. Nothing finds the name of an address.
#include "channel.h"
#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>

__EMTERP_BUILTIN(sock_resolve) int __emterp_sock_resolve(const char *name, size_t length, struct endpoint *found, int room, int *count);

enum { MAX_ADDRESSES = 32, MAX_NAME = 255 };

static int find_port(const char *service, int flags, uint16_t *port) {
  char *end = "";
  unsigned long number = service ? strtoul(service, &end, 10) : 0;
  if (!*end) return *port = number, number > UINT16_MAX ? EAI_SERVICE : 0;
  if (flags & AI_NUMERICSERV) return EAI_NONAME;
  struct servent *known = getservbyname(service, NULL);
  return known ? (*port = ntohs(known->s_port), 0) : EAI_SERVICE;
}

// Returns how many addresses there are of either family, or an EAI_ error.
static int find_addresses(const char *name, int flags, struct endpoint found[MAX_ADDRESSES]) {
  found[0] = (struct endpoint){AF_INET};
  found[1] = (struct endpoint){AF_INET6};
  if (!name) {
    if (!(flags & AI_PASSIVE)) found[0].bytes[0] = 127, found[0].bytes[3] = found[1].bytes[15] = 1;
    return 2;
  }
  struct in_addr v4;
  if (inet_aton(name, &v4)) return memcpy(found[0].bytes, &v4, sizeof v4), 1;
  if (inet_pton(AF_INET6, name, found[1].bytes) == 1) return found[0] = found[1], 1;
  if (flags & AI_NUMERICHOST) return EAI_NONAME;
  int count;
  switch (__emterp_sock_resolve(name, strlen(name), found, MAX_ADDRESSES, &count)) {
  case 0: return count;
  case ENOENT: return EAI_NONAME;
  case EACCES: return EAI_FAIL;
  default: return EAI_AGAIN;
  }
}

// Keeps the addresses of one family, and returns how many are left.
static int keep_family(struct endpoint *found, int count, int family, int flags) {
  int kept = 0, has_v6 = 0;
  for (int i = 0; i < count; i++) has_v6 |= found[i].family == AF_INET6;
  int maps = family == AF_INET6 && flags & AI_V4MAPPED && (!has_v6 || flags & AI_ALL);
  for (int i = 0; i < count; i++) {
    struct endpoint next = found[i];
    if (maps && next.family == AF_INET) {
      next = (struct endpoint){AF_INET6, .bytes = {[10] = 0xff, 0xff}};
      memcpy(next.bytes + 12, found[i].bytes, 4);
    }
    if (family == AF_UNSPEC || next.family == family) found[kept++] = next;
  }
  return kept;
}

// Each entry is one allocation, since a program may free any tail of the list.
static struct addrinfo *new_entry(const struct endpoint *endpoint, int type, const char *name) {
  struct {
    struct addrinfo info;
    struct sockaddr_in6 address;
    char name[];
  } *entry = calloc(1, sizeof *entry + (name ? strlen(name) + 1 : 0));
  if (!entry) return NULL;
  entry->info = (struct addrinfo){
      .ai_family = endpoint->family,
      .ai_socktype = type,
      .ai_protocol = type == SOCK_STREAM ? IPPROTO_TCP : IPPROTO_UDP,
      .ai_addrlen = sizeof entry->address,
      .ai_addr = (struct sockaddr *)&entry->address,
      .ai_canonname = name ? strcpy(entry->name, name) : NULL,
  };
  __emterp_from_endpoint(endpoint, entry->info.ai_addr, &entry->info.ai_addrlen);
  return &entry->info;
}

__EMTERP_DEFAULT void freeaddrinfo(struct addrinfo *list) {
  for (struct addrinfo *next; list; list = next) {
    next = list->ai_next;
    free(list);
  }
}

__EMTERP_DEFAULT int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints, struct addrinfo **list) {
  struct addrinfo wanted = hints ? *hints : (struct addrinfo){0};
  int type = wanted.ai_socktype, flags = wanted.ai_flags;
  if (!type) type = wanted.ai_protocol == IPPROTO_TCP ? SOCK_STREAM : wanted.ai_protocol == IPPROTO_UDP ? SOCK_DGRAM : 0;
  if (!name && !service) return EAI_NONAME;
  if (wanted.ai_family != AF_UNSPEC && wanted.ai_family != AF_INET && wanted.ai_family != AF_INET6) return EAI_FAMILY;
  if (type != 0 && type != SOCK_STREAM && type != SOCK_DGRAM) return EAI_SOCKTYPE;
  uint16_t port;
  int error = find_port(service, flags, &port);
  if (error) return error;
  struct endpoint found[MAX_ADDRESSES];
  int count = find_addresses(name, flags, found);
  if (count < 0) return count;
  count = keep_family(found, count, wanted.ai_family, flags);
  struct addrinfo *first = NULL, **end = &first;
  for (int i = 0; i < count; i++) {
    found[i].port = port;
    for (int each = SOCK_STREAM; each >= SOCK_DGRAM; each--) {
      if (type && type != each) continue;
      *end = new_entry(&found[i], each, !first && flags & AI_CANONNAME ? name : NULL);
      if (!*end) return freeaddrinfo(first), EAI_MEMORY;
      end = &(*end)->ai_next;
    }
  }
  return first ? (*list = first, 0) : EAI_NONAME;
}

__EMTERP_DEFAULT int getnameinfo(const struct sockaddr *address, socklen_t size, char *name, socklen_t name_size, char *service,
                                 socklen_t service_size, int flags) {
  struct endpoint endpoint;
  if (__emterp_to_endpoint(address, size, &endpoint)) return EAI_FAMILY;
  if (name && name_size) {
    if (flags & NI_NAMEREQD) return EAI_NONAME;
    if (!inet_ntop(endpoint.family, endpoint.bytes, name, name_size)) return EAI_OVERFLOW;
  }
  if (!service || !service_size) return 0;
  struct servent *known = flags & NI_NUMERICSERV ? NULL : getservbyport(htons(endpoint.port), NULL);
  socklen_t length = known ? snprintf(service, service_size, "%s", known->s_name) : snprintf(service, service_size, "%u", endpoint.port);
  return length < service_size ? 0 : EAI_OVERFLOW;
}

__EMTERP_DEFAULT const char *gai_strerror(int error) {
  switch (error) {
  case EAI_BADFLAGS: return "Invalid flags";
  case EAI_NONAME:
  case EAI_NODATA:
  case EAI_ADDRFAMILY: return "Name or service not known";
  case EAI_AGAIN: return "Temporary failure in name resolution";
  case EAI_FAIL: return "The network is closed to this host";
  case EAI_FAMILY: return "Address family not supported";
  case EAI_SOCKTYPE: return "Socket type not supported";
  case EAI_SERVICE: return "Service not known";
  case EAI_MEMORY: return "Out of memory";
  case EAI_SYSTEM: return "System error";
  case EAI_OVERFLOW: return "Buffer too small";
  default: return "Unknown error";
  }
}

__EMTERP_DEFAULT int h_errno;

__EMTERP_DEFAULT struct hostent *gethostbyname(const char *name) {
  static struct endpoint found[MAX_ADDRESSES];
  static char own_name[MAX_NAME + 1], *addresses[MAX_ADDRESSES + 1], *no_aliases[1];
  static struct hostent entry = {own_name, no_aliases, AF_INET, sizeof(struct in_addr), addresses};
  int count = find_addresses(name, 0, found);
  if (count > 0) count = keep_family(found, count, AF_INET, 0);
  if (count <= 0) {
    h_errno = count == EAI_AGAIN ? TRY_AGAIN : count == EAI_FAIL ? NO_RECOVERY : HOST_NOT_FOUND;
    return NULL;
  }
  strlcpy(own_name, name, sizeof own_name);
  for (int i = 0; i <= count; i++) addresses[i] = i < count ? (char *)found[i].bytes : NULL;
  return &entry;
}

__EMTERP_DEFAULT struct hostent *gethostbyaddr(const void *address, socklen_t size, int family) { return h_errno = HOST_NOT_FOUND, NULL; }

__EMTERP_DEFAULT const char *hstrerror(int error) { return gai_strerror(error == TRY_AGAIN ? EAI_AGAIN : error == NO_RECOVERY ? EAI_FAIL : EAI_NONAME); }

__EMTERP_DEFAULT void herror(const char *prefix) { fprintf(stderr, "%s%s%s\n", prefix ? prefix : "", prefix ? ": " : "", hstrerror(h_errno)); }
