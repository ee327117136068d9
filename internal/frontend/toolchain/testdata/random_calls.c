// random_calls SEED COUNT makes random calls on files, times and memory below the working directory,
// and prints what each did. It keeps to what POSIX defines, so every system prints the same.
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PICK(array) ((array)[below(COUNT(array))])
enum { SLOTS = 5, MAPS = 3, MAP_SIZE = 64 };

static uint64_t state;
static char home[PATH_MAX];
static int slots[SLOTS] = {-1, -1, -1, -1, -1};

// No expression draws twice, since compilers differ in the order of evaluation.
static unsigned below(unsigned limit) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (state >> 33) % limit;
}

static const char *error_name(void) {
#define NAME(error) if (errno == error) return #error;
  NAME(ENOENT) NAME(EEXIST) NAME(ENOTDIR) NAME(EISDIR) NAME(ENOTEMPTY) NAME(EBADF) NAME(EINVAL) NAME(ELOOP) NAME(EACCES) NAME(EPERM)
  return "another error";
}

static long long report(const char *call, long long result) {
  if (result < 0) printf("%s: %s\n", call, error_name());
  else printf("%s: %lld\n", call, result);
  return result;
}

// For calls that may have several reasons to fail, of which POSIX lets a system give any.
static int outcome(const char *call, long long result) {
  printf("%s: %s\n", call, result < 0 ? "fails" : "works");
  return result >= 0;
}

static void print_bytes(const char *bytes, long long size) {
  for (int i = 0; i < size; i++) putchar(bytes[i] ? bytes[i] : '.');
  putchar('\n');
}

// Returns one of a few paths. None leads above where it starts, as no link has ".." in it.
static const char *path(void) {
  static const char *const paths[] = {"a", "a", "a", "b", "b", "b", "c", "c", "d", "d", "d/a", "d/b", "d/d", "d/d/a",
                                      "a/b", "./a", "d//b", "d/", "a/", "d/../b", "d/./d/../a", "d/.", ".", ""};
  static char absolute[2][PATH_MAX + 16];
  static int turn;
  const char *chosen = PICK(paths);
  int is_absolute = below(6) == 0 && *chosen;
  printf("%s'%s' ", is_absolute ? "home/" : "", chosen);
  if (!is_absolute) return chosen;
  sprintf(absolute[turn ^= 1], "%s/%s", home, chosen);
  return absolute[turn];
}

static int *slot(void) {
  int i = below(SLOTS);
  printf("#%d ", i);
  return &slots[i];
}

static int is_directory(int fd) {
  struct stat s;
  return fstat(fd, &s) == 0 && S_ISDIR(s.st_mode);
}

// Returns a descriptor that is closed or is a file's.
static int file(void) {
  int fd = *slot();
  return is_directory(fd) ? -1 : fd;
}

static int start(void) {
  struct stat s;
  int fd = *slot();
  return is_directory(fd) && fstat(fd, &s) == 0 && s.st_nlink > 0 ? fd : AT_FDCWD;
}

// The owner keeps every permission, so that it makes no difference whether that is root.
static mode_t mode(void) { return 0700 | below(0100); }

static const char *age(struct timespec t) {
  static char texts[2][40];
  static int turn;
  if (llabs(t.tv_sec - time(NULL)) < 86400) return "now";
  sprintf(texts[turn ^= 1], "%lld.%06ld", (long long)t.tv_sec, t.tv_nsec / 1000);
  return texts[turn];
}

static void describe(int result, const struct stat *s) {
  if (report("stat", result) < 0) return;
  printf("  mine %d, modified %s", s->st_uid == getuid(), age(s->st_mtim));
  if (S_ISLNK(s->st_mode)) printf(", link of %lld\n", (long long)s->st_size);
  else if (S_ISDIR(s->st_mode)) printf(", directory %o\n", s->st_mode & 0777);
  else printf(", file %o of %lld, %d links\n", s->st_mode & 07777, (long long)s->st_size, (int)s->st_nlink);
}

static void open_file(void) {
  static const int accesses[] = {O_RDONLY, O_WRONLY, O_RDWR, O_RDWR};
  static const int extras[] = {0, O_CREAT, O_CREAT, O_CREAT, O_CREAT | O_EXCL, O_CREAT | O_APPEND, O_APPEND,
                               O_CREAT | O_TRUNC, O_TRUNC, O_NOFOLLOW, O_DIRECTORY, O_CLOEXEC};
  int access = PICK(accesses), extra = PICK(extras), dir = start(), *fd = slot();
  const char *name = path();
  int opened = openat(dir, name, extra & O_TRUNC ? O_RDWR | extra : access | extra, mode());
  if (!(extra & O_CREAT ? outcome("create", opened) : report("open", opened < 0 ? -1 : 0) == 0)) return;
  close(*fd);
  *fd = opened;
}

static void change_names(void) {
  static const char *const targets[] = {"a", "b", "d", "d/a", "missing"};
  int dir = start();
  const char *name = path();
  switch (below(9)) {
  case 0: case 1: report("mkdir", mkdirat(dir, name, mode())); break;
  case 2: outcome("rmdir", unlinkat(dir, name, AT_REMOVEDIR)); break;
  case 3: outcome("unlink", unlinkat(dir, name, 0)); break;
  case 4: outcome("remove", remove(name)); break;
  case 5: case 6: outcome("rename", renameat(dir, name, AT_FDCWD, path())); break;
  case 7: outcome("link", linkat(dir, name, AT_FDCWD, path(), 0)); break;
  case 8: outcome("symlink", symlinkat(PICK(targets), dir, name)); break;
  }
}

static void list(const char *name) {
  struct dirent **entries;
  int count = report("scandir", scandir(name, &entries, NULL, alphasort));
  for (int i = 0; i < count; i++) {
    printf("  %s%s\n", entries[i]->d_name, entries[i]->d_type == DT_DIR ? "/" : "");
    free(entries[i]);
  }
  if (count >= 0) free(entries);
}

static void inspect(void) {
  struct stat s;
  char text[PATH_MAX];
  int dir = start();
  const char *name = path();
  switch (below(7)) {
  case 0: describe(fstatat(dir, name, &s, 0), &s); break;
  case 1: describe(lstat(name, &s), &s); break;
  case 2: describe(fstat(file(), &s), &s); break;
  case 3: print_bytes(text, report("readlink", readlinkat(dir, name, text, 1 + below(8)))); break;
  case 4: report("access", faccessat(dir, name, below(8), 0)); break;
  case 5: list(name); break;
  case 6:
    if (outcome("realpath", realpath(name, text) ? 0 : -1)) puts(text + strlen(home));
  }
}

static void transfer(void) {
  static const int whences[] = {SEEK_SET, SEEK_CUR, SEEK_END};
  char bytes[32];
  int fd = file(), size = below(sizeof bytes), offset = below(48);
  memset(bytes, 'a' + below(26), sizeof bytes);
  switch (below(9)) {
  case 0: case 1: report("write", write(fd, bytes, size)); break;
  case 2: print_bytes(bytes, report("read", read(fd, bytes, size))); break;
  case 3: report("pwrite", pwrite(fd, bytes, size, offset)); break;
  case 4: print_bytes(bytes, report("pread", pread(fd, bytes, size, offset))); break;
  case 5: report("lseek", lseek(fd, offset - 16, PICK(whences))); break;
  case 6: outcome("ftruncate", ftruncate(fd, offset)); break;
  case 7: report("truncate", truncate(path(), offset)); break;
  case 8: // which need not count as a change
    if (outcome("fallocate", -posix_fallocate(fd, offset, 1 + size))) futimens(fd, NULL);
  }
}

static void use_descriptor(void) {
  int *fd = slot(), *other = slot(), on = below(2);
  switch (below(5)) {
  case 0: report("close", close(*fd)), *fd = -1; break;
  case 1:
    if (*other < 0) outcome("dup", *other = dup(*fd));
    else outcome("dup2", dup2(*fd, *other));
    break;
  case 2: report("set append", fcntl(*fd, F_SETFL, on ? O_APPEND : 0)); break;
  case 3: report("set close-on-exec", fcntl(*fd, F_SETFD, on ? FD_CLOEXEC : 0)); break;
  }
  int flags = fcntl(*fd, F_GETFL);
  if (report("close-on-exec", fcntl(*fd, F_GETFD)) < 0) return;
  printf("  appends %d, both ways %d\n", (flags & O_APPEND) != 0, (flags & O_ACCMODE) == O_RDWR);
}

static void use_stream(void) {
  static const char *const modes[] = {"r", "r+", "w", "w+", "a", "a+", "wx"};
  const char *how = PICK(modes), *name = path();
  FILE *stream = fopen(name, how);
  if (!outcome(how, stream ? 0 : -1)) return;
  for (int steps = below(4); steps > 0 && !is_directory(fileno(stream)); steps--) {
    char bytes[8];
    printf("  at %ld ", ftell(stream));
    if (below(2) && strcmp(how, "r") != 0) report("fputs", fputs("text", stream) < 0 ? -1 : ftell(stream));
    else if (strchr(how, 'r') || strchr(how, '+')) print_bytes(bytes, fread(bytes, 1, sizeof bytes, stream));
    fseek(stream, below(12), SEEK_SET);
  }
  report("fclose", fclose(stream));
}

static void set_attributes(void) {
  struct timespec times[2];
  for (int i = 0; i < 2; i++) {
    times[i].tv_sec = (time_t)below(1000000000) - 100000000;
    times[i].tv_nsec = below(3) ? below(1000000) * 1000L : i == 0 && below(2) ? UTIME_OMIT : UTIME_NOW;
  }
  int now = below(4) == 0, fd = file();
  const char *name = path();
  struct stat s;
  switch (below(8)) {
  case 0: report("chmod", chmod(name, mode())); return;
  case 1: report("fchmod", fchmod(fd, mode())); return;
  case 2: printf("umask: %o\n", umask(below(0100))); return;
  case 3: report("utime", utime(name, now ? NULL : &(struct utimbuf){times[0].tv_sec, times[1].tv_sec})); break;
  case 4: report("utimes", utimes(name, now ? NULL : (struct timeval[]){{times[0].tv_sec, 5}, {times[1].tv_sec, 7}})); break;
  case 5: report("utimensat", utimensat(AT_FDCWD, name, now ? NULL : times, 0)); break;
  case 6: report("on a link", utimensat(AT_FDCWD, name, times, AT_SYMLINK_NOFOLLOW)); break;
  case 7: report("futimens", futimens(fd, now ? NULL : times)), describe(fstat(fd, &s), &s); return;
  }
  describe(lstat(name, &s), &s);
}

static void move_about(void) {
  char now[PATH_MAX];
  switch (below(4)) {
  case 0: report("chdir", chdir(path())); break;
  case 1: {
    int dir = start();
    if (dir != AT_FDCWD) report("fchdir", fchdir(dir));
    break;
  }
  default:
    if (strcmp(getcwd(now, sizeof now), home) != 0) report("up", chdir(".."));
  }
  printf("in %s\n", getcwd(now, sizeof now) + strlen(home));
}

static void convert_time(void) {
  static const char *const zones[] = {"UTC0", "Europe/Paris", ":America/New_York", "Asia/Kolkata", "Australia/Lord_Howe", "America/St_Johns",
                                      "JST-9", "<+0330>-3:30", "CET-1CEST,M3.5.0,M10.5.0/3", "NZST-12NZDT,M9.5.0,M4.1.0/3", "AAA3BBB,J60/1,300"};
  const char *zone = PICK(zones);
  setenv("TZ", zone, 1);
  tzset();
  time_t moment = 631152000 + below(1000000000); // from 1990 to 2021, on which zone databases agree
  struct tm fields;
  char text[80];
  strftime(text, sizeof text, "%a %F %T %j %z %Z", localtime_r(&moment, &fields));
  printf("%s %lld: %s, summer %d, %s", zone, (long long)moment, text, fields.tm_isdst, ctime(&moment));
  printf("  and back %d\n", mktime(&fields) == moment);
  fields.tm_mday += below(400);
  fields.tm_hour = 12; // no clock changes at noon
  fields.tm_min -= below(200);
  fields.tm_isdst = strpbrk(zone, ",Y") || strstr(zone, "Paris") ? (int)below(3) - 1 : -1;
  moment = mktime(&fields);
  strftime(text, sizeof text, "%a %F %T %j %Z", &fields);
  printf("  later %lld: %s\n", (long long)moment, text);
  if (!strchr(zone, '/')) printf("  %s %s %ld %d\n", tzname[0], tzname[1], timezone, daylight);
}

static void map_file(void) {
  static struct { char *bytes; int fd; } maps[MAPS];
  struct stat s;
  int i = below(MAPS);
  if (maps[i].bytes && fstat(maps[i].fd, &s) == 0 && s.st_size > 0) print_bytes(maps[i].bytes, MAP_SIZE);
  if (maps[i].bytes && below(4)) return;
  if (maps[i].bytes) report("munmap", munmap(maps[i].bytes, MAP_SIZE)), close(maps[i].fd);
  int fd = file();
  char *bytes = mmap(NULL, MAP_SIZE, PROT_READ, MAP_SHARED, fd, 0);
  maps[i].bytes = report("mmap", bytes == MAP_FAILED ? -1 : 0) < 0 ? NULL : bytes;
  maps[i].fd = maps[i].bytes ? dup(fd) : -1;
}

static void map_memory(void) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS, usable = PROT_READ | PROT_WRITE;
  size_t page = sysconf(_SC_PAGESIZE), pages = 2 + below(3), hole = below(pages);
  char *memory = mmap(NULL, pages * page, PROT_NONE, flags, -1, 0);
  report("mprotect", mprotect(memory, pages * page, usable));
  printf("aligned %d, last byte %d\n", (uintptr_t)memory % page == 0, memory[pages * page - 1]);
  memset(memory, 'm', pages * page);
  if (below(2)) {
    report("replace", mmap(memory + hole * page, page, usable, flags | MAP_FIXED, -1, 0) == memory + hole * page);
  } else {
    report("unmap a part", munmap(memory + hole * page, page));
    hole += pages;
  }
  free(memset(malloc(page), 'h', page));
  for (size_t i = 0; i < pages; i++) {
    if (i + pages != hole) print_bytes(memory + i * page + 100, 1);
  }
  report("unmap askew", munmap(memory + 1, page));
  for (size_t i = 0; i < pages; i++) {
    if (i + pages != hole) report("munmap", munmap(memory + i * page, page));
  }
}

int main(int argc, char **argv) {
  static void (*const calls[])(void) = {open_file, open_file, open_file, change_names, change_names, change_names, inspect, inspect, inspect,
                                        transfer, transfer, transfer, transfer, use_descriptor, use_stream, set_attributes, set_attributes,
                                        move_about, convert_time, map_file, map_file, map_memory};
  char now[PATH_MAX];
  if (argc != 3) return 2;
  state = atoi(argv[1]);
  umask(022);
  // The file keeps home from being removed.
  if (mkdir("home", 0777) || chdir("home") || !getcwd(home, sizeof home) || close(creat("keep", 0600))) return 1;
  for (int i = 0; i < atoi(argv[2]); i++) {
    printf("%d ", i);
    PICK(calls)();
    if (!getcwd(now, sizeof now)) report("the working directory is gone", chdir(home));
  }
}
