// Does to files, downloads and storage what its arguments say, and prints the results.
#include <emscripten.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

static char text[1 << 20];

static void print_part(const char *path, long offset, int size) {
  int fd = open(path, O_RDONLY), got = fd < 0 ? -1 : pread(fd, text, size, offset);
  printf("%.*s\n", got < 0 ? 99 : got, got < 0 ? strerror(errno) : text);
  close(fd);
}

static void print_sum(const char *path) {
  unsigned sum = 0;
  int fd = open(path, O_RDONLY);
  for (int got; (got = read(fd, text, 100000)) > 0;)
    for (int i = 0; i < got; i++) sum += (unsigned char)text[i];
  printf("%u\n", sum);
}

static void append(const char *path, const char *more) {
  FILE *file = fopen(path, "a");
  if (!file) puts(strerror(errno));
  else fputs(more, file), fclose(file);
}

static void print_value(const char *database, const char *key) {
  void *data;
  int size, error;
  emscripten_idb_load(database, key, &data, &size, &error);
  puts(error ? "none" : data);
}

static void read_key(void) {
  struct termios mode;
  struct winsize size;
  tcgetattr(0, &mode), ioctl(1, TIOCGWINSZ, &size);
  mode.c_lflag &= ~(ICANON | ECHO);
  tcsetattr(0, TCSANOW, &mode);
  printf("%d by %d: %.*s\n", size.ws_row, size.ws_col, (int)read(0, text, 99), text);
}

static void downloaded(void *unused, void *data, int size) { printf("%.*s\n", size, (char *)data); }
static void failed(void *unused) { puts("failed"); }

int main(int argc, char **argv) {
  for (int i = 1, error; i < argc; i++) {
    char *command = strtok(argv[i], " "), *first = strtok(NULL, " "), *second = strtok(NULL, " "), *third = strtok(NULL, " ");
    if (!strcmp(command, "cat")) print_part(first, second ? atol(second) : 0, third ? atoi(third) : 999);
    if (!strcmp(command, "sum")) print_sum(first);
    if (!strcmp(command, "append")) append(first, second);
    if (!strcmp(command, "remove")) remove(first);
    if (!strcmp(command, "prefs")) mkdir("/prefs", 0700);
    if (!strcmp(command, "store")) emscripten_idb_async_store(first, second, third, strlen(third), NULL, NULL, failed);
    if (!strcmp(command, "load")) print_value(first, second);
    if (!strcmp(command, "clear")) emscripten_idb_clear(first, &error);
    if (!strcmp(command, "wget")) emscripten_async_wget_data(first, NULL, downloaded, failed);
    if (!strcmp(command, "line")) printf("%.*s|\n", (int)read(0, text, 99), text);
    if (!strcmp(command, "key")) read_key();
    if (!strcmp(command, "say")) fputs(first, stdout);
    if (!strcmp(command, "exit")) exit(0);
  }
}
