// The smaller things that Unix programs expect.
#include <arpa/inet.h>
#include <assert.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <net/if.h>
#include <netdb.h>
#include <paths.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/un.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <syslog.h>
#include <termios.h>
#include <unistd.h>

#define FAILS(call, error) assert((call) == -1 && errno == (error))

static void processes(void) {
  struct rlimit limit;
  struct utsname system;
  FAILS(fork(), ENOSYS);
  FAILS(execlp("sh", "sh", NULL), ENOSYS);
  FAILS(waitpid(-1, NULL, WNOHANG), ENOSYS);
  FAILS(setuid(0), EPERM);
  assert(setuid(getuid()) == 0 && getpgrp() == getpid() && nice(3) == 3);
  assert(getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur >= 8 << 20 && limit.rlim_cur < 9 << 20);
  assert(setrlimit(RLIMIT_NOFILE, &(struct rlimit){100, 200}) == 0 && getdtablesize() == 100);
  assert(sysconf(_SC_OPEN_MAX) == 100 && sysconf(_SC_PAGESIZE) == getpagesize());
  FAILS(setrlimit(RLIMIT_NOFILE, &((struct rlimit){100, 300})), EPERM);
  assert(uname(&system) == 0 && strcmp(system.machine, "wasm32") == 0);
  _Static_assert(B300 < B9600, "baud rates");
}

static void users(void) {
  struct passwd user, *found;
  char room[64];
  setenv("HOME", "/home/me", 1);
  assert(strcmp(getpwuid(getuid())->pw_dir, "/home/me") == 0 && getpwnam(getlogin())->pw_uid == getuid() && !getpwuid(7));
  assert(getpwnam_r("nobody", &user, room, sizeof room, &found) == 0 && found == &user && getpwuid_r(0, &user, room, 2, &found) == ERANGE);
  assert(getgrnam(getgrgid(getgid())->gr_name)->gr_gid == getgid());
}

static void messages(void) {
  int ends[2];
  char said[100] = "";
  assert(pipe(ends) == 0 && dup2(ends[1], 2) == 2);
  errno = ENOENT;
  warn("file %d", 1);
  syslog(LOG_INFO, "logged");
  read(ends[0], said, sizeof said);
  dup2(1, 2);
  assert(strcmp(said, "program: file 1: No such file or directory\nprogram: logged\n") == 0);
}

static void locks(void) {
  int first = open("table", O_CREAT | O_RDWR, 0666), second = open("table", O_RDONLY);
  struct flock row = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = 4, .l_len = 4};
  assert(fcntl(first, F_SETLK, &row) == 0 && flock(first, LOCK_EX) == 0);
  usleep(1000);
  FAILS(fcntl(second, F_SETLK, &row), EBADF);
  assert(fcntl(second, F_GETLK, &row) == 0 && row.l_type == F_UNLCK); // a program's own lock is never in its way
  FAILS(flock(second, LOCK_SH | LOCK_NB), EWOULDBLOCK);
  assert(close(first) == 0 && flock(second, LOCK_SH | LOCK_NB) == 0);
}

static void addresses(void) {
  struct addrinfo *list;
  char host[INET6_ADDRSTRLEN], service[8];
  assert(getaddrinfo("localhost", "http", &(struct addrinfo){.ai_family = AF_INET, .ai_socktype = SOCK_STREAM}, &list) == 0 && !list->ai_next);
  assert(getnameinfo(list->ai_addr, list->ai_addrlen, host, sizeof host, service, sizeof service, NI_NUMERICSERV) == 0);
  assert(strcmp(host, "127.0.0.1") == 0 && strcmp(service, "80") == 0);

  // The network is closed.
  int fd = socket(AF_INET, SOCK_STREAM, 0);
  FAILS(connect(fd, list->ai_addr, list->ai_addrlen), EACCES);
  FAILS(bind(fd, list->ai_addr, list->ai_addrlen), EACCES);
  FAILS(listen(fd, 1), EACCES);
  FAILS(socket(AF_UNIX, SOCK_STREAM, 0), EAFNOSUPPORT);
  freeaddrinfo(list);
  assert(getaddrinfo("example.invalid", NULL, NULL, &list) == EAI_FAIL);
  assert(strcmp(inet_ntoa(*(struct in_addr *)gethostbyname("10.1.2.3")->h_addr), "10.1.2.3") == 0);
}

int main(void) {
  processes();
  users();
  messages();
  locks();
  addresses();
  puts("ok");
}
