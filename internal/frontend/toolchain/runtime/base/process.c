// One process with one thread, no shell and no dynamic loader.
#include "signals.h"
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>
#include <wasi/api.h>

__EMTERP_DEFAULT pid_t getpid(void) { return 42; }
__EMTERP_DEFAULT pid_t getppid(void) { return 1; }
__EMTERP_DEFAULT uid_t getuid(void) { return GUEST_ID; }
__EMTERP_DEFAULT uid_t geteuid(void) { return GUEST_ID; }
__EMTERP_DEFAULT gid_t getgid(void) { return GUEST_ID; }
__EMTERP_DEFAULT gid_t getegid(void) { return GUEST_ID; }

// WASI's clocks count in nanoseconds, as CLOCKS_PER_SEC does.
static clock_t read_clock(__wasi_clockid_t id) {
  __wasi_timestamp_t now;
  return __wasi_clock_time_get(id, 1, &now) == 0 ? (clock_t)now : -1;
}

// Not every WASI host has processor time.
__EMTERP_DEFAULT clock_t clock(void) {
  run_handlers();
  clock_t used = read_clock(__WASI_CLOCKID_PROCESS_CPUTIME_ID);
  return used >= 0 ? used : read_clock(__WASI_CLOCKID_MONOTONIC);
}

__EMTERP_DEFAULT clock_t times(struct tms *used) {
  clock_t tick = CLOCKS_PER_SEC / sysconf(_SC_CLK_TCK);
  if (used) *used = (struct tms){.tms_utime = clock() / tick};
  return read_clock(__WASI_CLOCKID_MONOTONIC) / tick;
}

__EMTERP_DEFAULT int getrusage(int who, struct rusage *used) {
  clock_t time = who == RUSAGE_SELF ? clock() : 0;
  *used = (struct rusage){.ru_utime = {time / CLOCKS_PER_SEC, time % CLOCKS_PER_SEC / 1000}};
  return 0;
}

__EMTERP_DEFAULT int system(const char *command) {
  if (!command) return 0; // "is there a shell?"
  errno = ENOENT;
  return 127 << 8; // POSIX's status for a shell that cannot be run
}

__EMTERP_DEFAULT FILE *popen(const char *command, const char *mode) {
  errno = ENOENT;
  return NULL;
}

__EMTERP_DEFAULT int pclose(FILE *stream) {
  errno = ECHILD;
  return -1;
}

static char *loader_error;

static void *cannot_load(void) {
  loader_error = "dynamic libraries are unsupported";
  return NULL;
}

__EMTERP_DEFAULT void *dlopen(const char *path, int mode) { return cannot_load(); }
__EMTERP_DEFAULT void *dlsym(void *library, const char *name) { return cannot_load(); }
__EMTERP_DEFAULT int dlclose(void *library) { return cannot_load(), -1; }

__EMTERP_DEFAULT char *dlerror(void) {
  char *error = loader_error;
  loader_error = NULL;
  return error;
}
