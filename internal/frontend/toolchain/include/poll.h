/* Adds the rarer events to wasi-libc's <poll.h>. Of these only POLLRDHUP is ever reported. */
#ifndef EMTERP_POLL_H
#define EMTERP_POLL_H
#include_next <poll.h>

#define POLLPRI 0x4
#define POLLRDHUP 0x8
#define POLLRDBAND 0x80
#define POLLWRBAND 0x200

#endif
