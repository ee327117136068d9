/* Replaces wasi-libc's <sys/socket.h>. The families keep its numbers, which its inet_pton takes. */
#ifndef EMTERP_SYS_SOCKET_H
#define EMTERP_SYS_SOCKET_H
#include <emterp.h>
#include <__struct_iovec.h>
#include <__typedef_sa_family_t.h>
#include <__typedef_socklen_t.h>
#include <sys/types.h>
__EMTERP_BEGIN

struct sockaddr {
  sa_family_t sa_family;
  char sa_data[14];
};

struct sockaddr_storage {
  sa_family_t ss_family;
  char __padding[122];
  unsigned long __alignment;
};

struct linger {
  int l_onoff, l_linger;
};

struct msghdr {
  void *msg_name;
  socklen_t msg_namelen;
  struct iovec *msg_iov;
  int msg_iovlen;
  void *msg_control;
  socklen_t msg_controllen;
  int msg_flags;
};

/* No control message is ever received, and none can be sent. */
struct cmsghdr {
  socklen_t cmsg_len;
  int cmsg_level, cmsg_type;
};
#define SCM_RIGHTS 1
#define CMSG_ALIGN(size) (((size) + 3) & ~(size_t)3)
#define CMSG_LEN(size) (sizeof(struct cmsghdr) + (size))
#define CMSG_SPACE(size) CMSG_LEN(CMSG_ALIGN(size))
#define CMSG_DATA(header) ((unsigned char *)((struct cmsghdr *)(header) + 1))
#define __CMSG_AT(message, offset) \
  ((size_t)(offset) + CMSG_LEN(0) <= (message)->msg_controllen ? (struct cmsghdr *)((char *)(message)->msg_control + (offset)) : (struct cmsghdr *)0)
#define CMSG_FIRSTHDR(message) __CMSG_AT(message, 0)
#define CMSG_NXTHDR(message, header) __CMSG_AT(message, (char *)(header) - (char *)(message)->msg_control + CMSG_ALIGN((header)->cmsg_len))

#define AF_UNSPEC 0
#define AF_INET 1
#define AF_INET6 2
#define AF_UNIX 3
#define AF_LOCAL AF_UNIX
#define PF_UNSPEC AF_UNSPEC
#define PF_INET AF_INET
#define PF_INET6 AF_INET6
#define PF_UNIX AF_UNIX
#define PF_LOCAL AF_UNIX

#define SOCK_RAW 3
#define SOCK_SEQPACKET 4
#define SOCK_DGRAM 5
#define SOCK_STREAM 6
#define SOCK_CLOEXEC 0x2000
#define SOCK_NONBLOCK 0x4000
#define SOMAXCONN 4096

#define SHUT_RD 1
#define SHUT_WR 2
#define SHUT_RDWR 3

#define MSG_PEEK 0x1
#define MSG_WAITALL 0x2
#define MSG_DONTWAIT 0x4
#define MSG_TRUNC 0x20
#define MSG_CTRUNC 0x40
#define MSG_EOR 0x80
#define MSG_OOB 0x100
#define MSG_DONTROUTE 0x200
#define MSG_NOSIGNAL 0x4000

#define SOL_SOCKET 0x7fffffff
#define SO_DEBUG 1
#define SO_REUSEADDR 2
#define SO_TYPE 3
#define SO_ERROR 4
#define SO_DONTROUTE 5
#define SO_BROADCAST 6
#define SO_SNDBUF 7
#define SO_RCVBUF 8
#define SO_KEEPALIVE 9
#define SO_OOBINLINE 10
#define SO_LINGER 13
#define SO_REUSEPORT 15
#define SO_RCVLOWAT 18
#define SO_SNDLOWAT 19
#define SO_RCVTIMEO 20
#define SO_SNDTIMEO 21
#define SO_ACCEPTCONN 30

int socket(int, int, int);
int socketpair(int, int, int, int[2]);
int bind(int, const struct sockaddr *, socklen_t);
int listen(int, int);
int accept(int, struct sockaddr *__restrict, socklen_t *__restrict);
int accept4(int, struct sockaddr *__restrict, socklen_t *__restrict, int);
int connect(int, const struct sockaddr *, socklen_t);
int shutdown(int, int);
int getsockname(int, struct sockaddr *__restrict, socklen_t *__restrict);
int getpeername(int, struct sockaddr *__restrict, socklen_t *__restrict);
int getsockopt(int, int, int, void *__restrict, socklen_t *__restrict);
int setsockopt(int, int, int, const void *, socklen_t);
ssize_t send(int, const void *, size_t, int);
ssize_t sendto(int, const void *, size_t, int, const struct sockaddr *, socklen_t);
ssize_t sendmsg(int, const struct msghdr *, int);
ssize_t recv(int, void *, size_t, int);
ssize_t recvfrom(int, void *__restrict, size_t, int, struct sockaddr *__restrict, socklen_t *__restrict);
ssize_t recvmsg(int, struct msghdr *, int);

__EMTERP_END
#endif
