// termios and ioctl, on the host's terminal imports.
#include "internal.h"
#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <termios.h>

struct mode {
  uint32_t flags, vmin, vtime;
};
enum { MODE_ICANON = 1, MODE_ECHO = 2, MODE_ISIG = 4, MODE_OPOST = 8, MODE_ICRNL = 16, MODE_IXON = 32, MODE_IEXTEN = 64 };

__EMTERP_BUILTIN(tty_get) int __emterp_tty_get(int fd, struct mode *mode);
__EMTERP_BUILTIN(tty_set) int __emterp_tty_set(int fd, const struct mode *mode);
__EMTERP_BUILTIN(tty_size) int __emterp_tty_size(int fd, uint32_t rows_and_columns[2]);

#define FROM_HOST(flag) (mode.flags & MODE_##flag ? flag : 0)
#define TO_HOST(field, flag) (t->field & flag ? MODE_##flag : 0)

static int bytes_ready(int fd, int *count) {
  __wasi_subscription_t waits[2] = {
      {.u = {.tag = __WASI_EVENTTYPE_FD_READ, .u.fd_read.file_descriptor = fd}},
      {.u = {.tag = __WASI_EVENTTYPE_CLOCK, .u.clock.id = __WASI_CLOCKID_MONOTONIC}},
  };
  __wasi_event_t events[2];
  size_t ready;
  if (result(__wasi_poll_oneoff(waits, events, 2, &ready))) return -1;
  *count = 0;
  for (size_t i = 0; i < ready; i++) {
    if (result(events[i].error)) return -1;
    if (events[i].type == __WASI_EVENTTYPE_FD_READ) *count = events[i].fd_readwrite.nbytes;
  }
  return 0;
}

// Reads and drops what has been typed. An unfinished line can be read only while lines are not gathered.
static int discard_input(int fd, struct mode mode) {
  struct mode raw = {mode.flags & ~MODE_ICANON, 1, 0};
  if (result(__emterp_tty_set(fd, &raw))) return -1;
  char typed[256];
  int count;
  while (isatty(STDIN_FILENO) && bytes_ready(STDIN_FILENO, &count) == 0 && count > 0) {
    if (read(STDIN_FILENO, typed, sizeof typed) <= 0) break;
  }
  return result(__emterp_tty_set(fd, &mode));
}

__EMTERP_DEFAULT int tcgetattr(int fd, struct termios *t) {
  struct mode mode;
  if (result(__emterp_tty_get(fd, &mode))) return -1;
  *t = (struct termios){
      .c_iflag = FROM_HOST(ICRNL) | FROM_HOST(IXON),
      .c_oflag = FROM_HOST(OPOST) | ONLCR,
      .c_cflag = CS8 | CREAD,
      .c_lflag = FROM_HOST(ICANON) | FROM_HOST(ECHO) | FROM_HOST(ISIG) | FROM_HOST(IEXTEN),
      .c_cc = {[VINTR] = 3, [VQUIT] = 28, [VERASE] = 127, [VKILL] = 21, [VEOF] = 4, [VSTART] = 17, [VSTOP] = 19, [VSUSP] = 26,
               [VMIN] = mode.vmin, [VTIME] = mode.vtime},
      .c_ispeed = B38400,
      .c_ospeed = B38400,
  };
  return 0;
}

__EMTERP_DEFAULT int tcsetattr(int fd, int when, const struct termios *t) {
  if (when != TCSANOW && when != TCSADRAIN && when != TCSAFLUSH) return result(EINVAL);
  uint32_t flags = TO_HOST(c_iflag, ICRNL) | TO_HOST(c_iflag, IXON) | TO_HOST(c_oflag, OPOST) | TO_HOST(c_lflag, ICANON) |
                   TO_HOST(c_lflag, ECHO) | TO_HOST(c_lflag, ISIG) | TO_HOST(c_lflag, IEXTEN);
  struct mode mode = {flags, t->c_cc[VMIN], t->c_cc[VTIME]};
  return when == TCSAFLUSH ? discard_input(fd, mode) : result(__emterp_tty_set(fd, &mode));
}

// Writes are complete when they return.
__EMTERP_DEFAULT int tcdrain(int fd) { return isatty(fd) ? 0 : -1; }

// Neither means anything on a terminal that is no serial line.
__EMTERP_DEFAULT int tcsendbreak(int fd, int duration) { return tcdrain(fd); }
__EMTERP_DEFAULT int tcflow(int fd, int action) { return action < TCOOFF || action > TCION ? result(EINVAL) : tcdrain(fd); }

__EMTERP_DEFAULT int tcflush(int fd, int queue) {
  struct mode mode;
  if (queue != TCIFLUSH && queue != TCOFLUSH && queue != TCIOFLUSH) return result(EINVAL);
  if (result(__emterp_tty_get(fd, &mode))) return -1;
  return queue == TCOFLUSH ? 0 : discard_input(fd, mode);
}

__EMTERP_DEFAULT void cfmakeraw(struct termios *t) {
  t->c_iflag = t->c_oflag = t->c_lflag = 0;
  t->c_cflag = CS8 | CREAD;
  t->c_cc[VMIN] = 1;
  t->c_cc[VTIME] = 0;
}

__EMTERP_DEFAULT speed_t cfgetispeed(const struct termios *t) { return t->c_ispeed; }
__EMTERP_DEFAULT speed_t cfgetospeed(const struct termios *t) { return t->c_ospeed; }
__EMTERP_DEFAULT int cfsetispeed(struct termios *t, speed_t speed) { return t->c_ispeed = speed, 0; }
__EMTERP_DEFAULT int cfsetospeed(struct termios *t, speed_t speed) { return t->c_ospeed = speed, 0; }
__EMTERP_DEFAULT int cfsetspeed(struct termios *t, speed_t speed) { return t->c_ispeed = t->c_ospeed = speed, 0; }

static int window_size(int fd, struct winsize *window) {
  uint32_t size[2];
  if (result(__emterp_tty_size(fd, size))) return -1;
  *window = (struct winsize){.ws_row = size[0], .ws_col = size[1]};
  return 0;
}

static int set_nonblocking(int fd, int on) {
  int flags = fcntl(fd, F_GETFL);
  return flags < 0 ? -1 : fcntl(fd, F_SETFL, on ? flags | O_NONBLOCK : flags & ~O_NONBLOCK);
}

__EMTERP_DEFAULT int ioctl(int fd, int request, ...) {
  if (request != TIOCGWINSZ && request != FIONREAD && request != FIONBIO) return result(EINVAL);
  va_list args;
  va_start(args, request);
  void *arg = va_arg(args, void *);
  va_end(args);
  return request == TIOCGWINSZ ? window_size(fd, arg) : request == FIONREAD ? bytes_ready(fd, arg) : set_nonblocking(fd, *(int *)arg);
}
