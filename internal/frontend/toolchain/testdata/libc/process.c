// What ordinary C expects of a system, beyond WASI.
#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static int caught;
static void count(int number) { caught += number == SIGUSR1; }

static void signals(void) {
  assert(signal(SIGUSR1, count) == SIG_DFL && raise(SIGUSR1) == 0 && caught == 1);
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  sigprocmask(SIG_BLOCK, &set, NULL);
  assert(kill(getpid(), SIGUSR1) == 0 && caught == 1);
  sigprocmask(SIG_UNBLOCK, &set, NULL);
  assert(caught == 2);
  struct sigaction once = {.sa_handler = count, .sa_flags = SA_RESETHAND};
  assert(sigaction(SIGUSR1, &once, NULL) == 0 && raise(SIGUSR1) == 0 && caught == 3);
  assert(signal(SIGUSR1, SIG_IGN) == SIG_DFL && raise(SIGUSR1) == 0 && caught == 3);
  assert(signal(SIGKILL, count) == SIG_ERR && signal(99, count) == SIG_ERR && strstr(strsignal(SIGINT), "Interrupt"));
}

static sigjmp_buf landing;
static void leave(int number) { siglongjmp(landing, number); }

static void jumps_restore_the_mask(void) {
  sigset_t now;
  sigaction(SIGUSR2, &(struct sigaction){.sa_handler = leave}, NULL);
  if (sigsetjmp(landing, 1) == 0) raise(SIGUSR2);
  assert(sigprocmask(SIG_BLOCK, NULL, &now) == 0 && !sigismember(&now, SIGUSR2));
  if (sigsetjmp(landing, 0) == 0) raise(SIGUSR2);
  assert(sigprocmask(SIG_BLOCK, NULL, &now) == 0 && sigismember(&now, SIGUSR2));
}

static void finish(int number) {
  puts(number == SIGABRT ? "ok" : "another signal");
  exit(0);
}

static void temporary_files(void) {
  char text[8] = "", first[] = "/tmp/fXXXXXX", second[] = "/tmp/fXXXXXX", folder[] = "/tmp/dXXXXXX", bad[] = "/tmp/f";
  FILE *file = tmpfile();
  assert(file && fputs("kept", file) >= 0 && fseek(file, 0, SEEK_SET) == 0 && strcmp(fgets(text, sizeof text, file), "kept") == 0);
  assert(strncmp(mmap(NULL, 4, PROT_READ, MAP_SHARED, fileno(file), 0), "kept", 4) == 0);
  assert(mmap(NULL, 4, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0) == MAP_FAILED && errno == ENODEV);
  assert(mkstemp(first) >= 0 && mkstemp(second) >= 0 && strcmp(first, second) != 0);
  assert(mkstemp(bad) == -1 && errno == EINVAL);
  struct stat info;
  assert(mkdtemp(folder) && stat(folder, &info) == 0 && S_ISDIR(info.st_mode));
  assert(chmod(first, 0600) == 0 && chmod(bad, 0600) == -1 && errno == ENOENT);
  assert(stat(tmpnam(NULL), &info) == -1);
}

int main(void) {
  signals();
  jumps_restore_the_mask();
  temporary_files();
  clock_t start = clock();
  while (clock() == start) continue;
  sleep(2);
  sleep(2);
  assert(clock() > start && clock() < start + CLOCKS_PER_SEC && getpid() > 0);
  assert(system(NULL) == 0 && WEXITSTATUS(system("true")) == 127 && !popen("true", "r"));
  assert(!dlopen("libm.so", RTLD_NOW) && dlerror() && !dlerror());
  char *memory = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert(memory != MAP_FAILED && memory[8191] == 0 && munmap(memory, 8192) == 0);
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  assert(pthread_mutex_lock(&mutex) == 0 && pthread_mutex_trylock(&mutex) == EBUSY);
  assert(pthread_mutex_unlock(&mutex) == 0 && pthread_mutex_trylock(&mutex) == 0);
  assert(mprotect(mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, PROT_NONE) == -1 && errno == ENOTSUP);
  signal(SIGABRT, finish);
  abort();
}
