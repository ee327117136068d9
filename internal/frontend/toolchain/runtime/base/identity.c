// The guest is an ordinary user, and leads its own session, on a machine of its own.
#include "internal.h"
#include <grp.h>
#include <stdio.h>
#include <sys/utsname.h>

static int keeps(unsigned id) { return id == GUEST_ID || id == -1u; }
static int become(unsigned real, unsigned effective, unsigned saved) { return result(keeps(real) && keeps(effective) && keeps(saved) ? 0 : EPERM); }

__EMTERP_DEFAULT int setuid(uid_t id) { return become(id, id, id); }
__EMTERP_DEFAULT int seteuid(uid_t id) { return become(id, id, id); }
__EMTERP_DEFAULT int setgid(gid_t id) { return become(id, id, id); }
__EMTERP_DEFAULT int setegid(gid_t id) { return become(id, id, id); }
__EMTERP_DEFAULT int setreuid(uid_t real, uid_t effective) { return become(real, effective, -1); }
__EMTERP_DEFAULT int setregid(gid_t real, gid_t effective) { return become(real, effective, -1); }
__EMTERP_DEFAULT int setresuid(uid_t real, uid_t effective, uid_t saved) { return become(real, effective, saved); }
__EMTERP_DEFAULT int setresgid(gid_t real, gid_t effective, gid_t saved) { return become(real, effective, saved); }
__EMTERP_DEFAULT int setgroups(size_t count, const gid_t *groups) { return result(EPERM); }
__EMTERP_DEFAULT int initgroups(const char *user, gid_t group) { return result(EPERM); }
__EMTERP_DEFAULT int chroot(const char *path) { return result(EPERM); }

__EMTERP_DEFAULT int getgroups(int room, gid_t *groups) {
  if (room > 0) groups[0] = GUEST_ID;
  return room < 0 ? result(EINVAL) : 1;
}

static int is_self(pid_t pid) { return pid == 0 || pid == getpid(); }

__EMTERP_DEFAULT pid_t getpgrp(void) { return getpid(); }
__EMTERP_DEFAULT pid_t getpgid(pid_t pid) { return is_self(pid) ? getpid() : result(ESRCH); }
__EMTERP_DEFAULT pid_t getsid(pid_t pid) { return is_self(pid) ? getpid() : result(ESRCH); }
__EMTERP_DEFAULT int setpgid(pid_t pid, pid_t group) { return result(!is_self(pid) ? ESRCH : !is_self(group) ? EPERM : 0); }
__EMTERP_DEFAULT pid_t setsid(void) { return getpid(); }
__EMTERP_DEFAULT pid_t tcgetpgrp(int fd) { return isatty(fd) ? getpid() : -1; }
__EMTERP_DEFAULT int tcsetpgrp(int fd, pid_t group) { return isatty(fd) ? result(group == getpid() ? 0 : EPERM) : -1; }

// Returns an error number.
static int copy_name(const char *name, char *buffer, size_t size) { return strlcpy(buffer, name, size) < size ? 0 : ERANGE; }

__EMTERP_DEFAULT char *ttyname(int fd) { return isatty(fd) ? "/dev/tty" : NULL; }
__EMTERP_DEFAULT int ttyname_r(int fd, char *buffer, size_t size) { return isatty(fd) ? copy_name("/dev/tty", buffer, size) : errno; }
__EMTERP_DEFAULT char *ctermid(char *buffer) { return buffer ? strcpy(buffer, "/dev/tty") : "/dev/tty"; }

__EMTERP_DEFAULT int gethostname(char *buffer, size_t size) { return result(copy_name("localhost", buffer, size) ? ENAMETOOLONG : 0); }

__EMTERP_DEFAULT int uname(struct utsname *system) {
  *system = (struct utsname){.sysname = "emterp", .nodename = "localhost", .release = "1", .version = "1", .machine = "wasm32"};
  return 0;
}
