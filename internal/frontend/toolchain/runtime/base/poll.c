// Waiting for descriptors.
#include "signals.h"
#include <poll.h>
#include <stdio.h>
#include <sys/select.h>

// Waits under a signal mask, if there is one. A handler ends the wait even with SA_RESTART.
static int await_events(struct pollfd *list, size_t count, int64_t timeout, const sigset_t *mask) {
  for (size_t i = 0; i < count && timeout != 0; i++) {
    if (list[i].fd == STDIN_FILENO) fflush(stdout); // as before a read
  }
  sigset_t before = 0;
  int handled = 0, ready = 0, error = EINTR;
  if (mask && __emterp_handle_signals) {
    before = __emterp_blocked;
    __emterp_blocked = *mask & ~UNCATCHABLE;
    handled = run_handlers();
  }
  int64_t start = timeout > 0 && __emterp_handle_signals ? monotonic_now() : 0, left = timeout;
  while (!handled && (error = __emterp_fd_poll(list, count, left, &ready)) == EINTR && __emterp_handle_signals) {
    left = time_left(timeout, start);
    handled = run_handlers();
  }
  if (mask && __emterp_handle_signals) __emterp_blocked = before;
  run_handlers(); // a program whose descriptors are always ready must get its signals too
  return error ? result(error) : ready;
}

__EMTERP_DEFAULT int poll(struct pollfd *list, nfds_t count, int milliseconds) {
  return await_events(list, count, milliseconds < 0 ? NO_TIMEOUT : milliseconds * 1000000ll, NULL);
}

__EMTERP_DEFAULT int ppoll(struct pollfd *list, nfds_t count, const struct timespec *limit, const sigset_t *mask) {
  if (limit && !is_duration(limit)) return result(EINVAL);
  return await_events(list, count, limit ? to_nanoseconds(limit) : NO_TIMEOUT, mask);
}

static int select_sets(int end, fd_set *sets[3], int64_t timeout, const sigset_t *mask) {
  static const short asked[] = {POLLIN, POLLOUT, POLLPRI};
  static const short answers[] = {POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI};
  if (end < 0) return result(EINVAL);
  if (end > FD_SETSIZE) end = FD_SETSIZE;
  struct pollfd list[end + 1];
  int count = 0, ready = 0;
  for (int fd = 0; fd < end; fd++) {
    list[count] = (struct pollfd){.fd = fd};
    for (int i = 0; i < 3; i++) list[count].events |= sets[i] && FD_ISSET(fd, sets[i]) ? asked[i] : 0;
    count += list[count].events != 0;
  }
  // poll also reports a hang-up that select does not count. Such a descriptor is then left out of the wait.
  for (int64_t start = timeout > 0 ? monotonic_now() : 0, left = timeout; !ready; left = time_left(timeout, start)) {
    int reported = await_events(list, count, left, mask);
    if (reported < 0) return -1;
    for (struct pollfd *entry = list; entry < list + count; entry++) {
      if (entry->revents & POLLNVAL) return result(EBADF);
      int before = ready;
      for (int i = 0; i < 3; i++) ready += entry->events & asked[i] && entry->revents & answers[i];
      if (entry->revents && ready == before) entry->fd = ~entry->fd;
    }
    if (ready || !reported) break;
  }
  for (struct pollfd *entry = list; entry < list + count; entry++) {
    int fd = entry->fd < 0 ? ~entry->fd : entry->fd;
    for (int i = 0; i < 3; i++) {
      if (sets[i] && !(entry->revents & answers[i])) FD_CLR(fd, sets[i]);
    }
  }
  return ready;
}

__EMTERP_DEFAULT int pselect(int end, fd_set *reading, fd_set *writing, fd_set *urgent, const struct timespec *limit, const sigset_t *mask) {
  if (limit && !is_duration(limit)) return result(EINVAL);
  return select_sets(end, (fd_set *[]){reading, writing, urgent}, limit ? to_nanoseconds(limit) : NO_TIMEOUT, mask);
}

// As on Linux, the timeout may have any number of microseconds, and receives the time that is left.
__EMTERP_DEFAULT int select(int end, fd_set *reading, fd_set *writing, fd_set *urgent, struct timeval *limit) {
  fd_set *sets[] = {reading, writing, urgent};
  if (!limit) return select_sets(end, sets, NO_TIMEOUT, NULL);
  if (limit->tv_sec < 0 || limit->tv_usec < 0) return result(EINVAL);
  time_t seconds;
  if (__builtin_add_overflow(limit->tv_sec, limit->tv_usec / 1000000, &seconds)) seconds = INT64_MAX;
  int64_t timeout = to_nanoseconds(&(struct timespec){seconds, limit->tv_usec % 1000000 * 1000}), start = monotonic_now();
  int ready = select_sets(end, sets, timeout, NULL);
  struct timespec left = from_nanoseconds(time_left(timeout, start));
  *limit = (struct timeval){left.tv_sec, left.tv_nsec / 1000};
  return ready;
}
