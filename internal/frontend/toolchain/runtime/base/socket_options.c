// The options of sockets. The host takes each as one number.
#include "channel.h"
#include <netinet/tcp.h>
#include <sys/time.h>

__EMTERP_BUILTIN(sock_option_get) int __emterp_sock_option_get(int fd, int option, int64_t *value);
__EMTERP_BUILTIN(sock_option_set) int __emterp_sock_option_set(int fd, int option, int64_t value);

// A timeout is in nanoseconds. Lingering is its seconds plus one, or zero if it is off.
enum form { FLAG, NUMBER, TIMEOUT, LINGER };

// The position in this table is the host's number for the option.
static const struct {
  int level, name;
  enum form form;
} options[] = {
    {SOL_SOCKET, SO_TYPE, NUMBER},       {SOL_SOCKET, SO_ERROR, NUMBER},       {SOL_SOCKET, SO_ACCEPTCONN, FLAG},
    {SOL_SOCKET, SO_RCVTIMEO, TIMEOUT},  {SOL_SOCKET, SO_SNDTIMEO, TIMEOUT},   {SOL_SOCKET, SO_REUSEADDR, FLAG},
    {SOL_SOCKET, SO_REUSEPORT, FLAG},    {SOL_SOCKET, SO_KEEPALIVE, FLAG},     {SOL_SOCKET, SO_BROADCAST, FLAG},
    {SOL_SOCKET, SO_OOBINLINE, FLAG},    {SOL_SOCKET, SO_SNDBUF, NUMBER},      {SOL_SOCKET, SO_RCVBUF, NUMBER},
    {SOL_SOCKET, SO_LINGER, LINGER},     {IPPROTO_TCP, TCP_NODELAY, FLAG},     {IPPROTO_TCP, TCP_KEEPIDLE, NUMBER},
    {IPPROTO_TCP, TCP_KEEPINTVL, NUMBER}, {IPPROTO_TCP, TCP_KEEPCNT, NUMBER},  {IPPROTO_IPV6, IPV6_V6ONLY, FLAG},
    {IPPROTO_IP, IP_TOS, NUMBER},        {IPPROTO_IP, IP_TTL, NUMBER},
};

union value {
  int number;
  struct timeval timeout;
  struct linger linger;
};

static const socklen_t sizes[] = {[FLAG] = sizeof(int), [NUMBER] = sizeof(int), [TIMEOUT] = sizeof(struct timeval), [LINGER] = sizeof(struct linger)};

static int find_option(int level, int name) {
  for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
    if (options[i].level == level && options[i].name == name) return i;
  }
  return result(ENOPROTOOPT);
}

__EMTERP_DEFAULT int setsockopt(int fd, int level, int name, const void *data, socklen_t size) {
  int option = find_option(level, name);
  if (option < 0) return -1;
  enum form form = options[option].form;
  if (size < sizes[form]) return result(EINVAL);
  union value value;
  memcpy(&value, data, sizes[form]);
  int64_t number = form == FLAG ? value.number != 0 : value.number;
  if (form == LINGER) number = value.linger.l_onoff ? value.linger.l_linger + 1ll : 0;
  if (form == TIMEOUT) {
    if (value.timeout.tv_sec < 0 || value.timeout.tv_usec < 0 || value.timeout.tv_usec >= 1000000) return result(EDOM);
    number = to_nanoseconds(&(struct timespec){value.timeout.tv_sec, value.timeout.tv_usec * 1000});
  }
  return result(__emterp_sock_option_set(fd, option, number));
}

__EMTERP_DEFAULT int getsockopt(int fd, int level, int name, void *data, socklen_t *size) {
  int option = find_option(level, name);
  int64_t number;
  if (option < 0 || result(__emterp_sock_option_get(fd, option, &number))) return -1;
  enum form form = options[option].form;
  union value value = {number};
  if (form == LINGER) value.linger = (struct linger){number > 0, number > 0 ? number - 1 : 0};
  if (form == TIMEOUT) value.timeout = (struct timeval){number / NANOSECONDS, number % NANOSECONDS / 1000};
  if (*size > sizes[form]) *size = sizes[form];
  memcpy(data, &value, *size);
  return 0;
}
