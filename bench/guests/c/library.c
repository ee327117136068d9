// Exports that each do little, or one thing COUNT times, so that calls from Go can be timed.
#include <dirent.h>
#include <emscripten.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

EMTERP_IMPORT(plain) int plain(int);
EMTERP_IMPORT(async) int async(int);
EMTERP_IMPORT(deferred) int deferred(int);

#define REPEAT(name, step) \
  EMSCRIPTEN_KEEPALIVE int name(int count) { \
    int sum = 0; \
    for (int i = 0; i < count; i++) sum += (step); \
    return sum; \
  }

static void *volatile lost;

static int write_file(int i) {
  char path[32];
  snprintf(path, sizeof path, "/tmp/%d", i);
  FILE *file = fopen(path, "w");
  if (!file || fputs(path, file) < 0 || fclose(file)) abort();
  return 1;
}

REPEAT(call_plain, plain(i))
REPEAT(call_async, async(i))
REPEAT(call_deferred, deferred(i))
REPEAT(sleep_often, (emscripten_sleep(0), 1))
REPEAT(leak, (lost = malloc(16)) != NULL)
REPEAT(write_files, write_file(i))

EMSCRIPTEN_KEEPALIVE int add(int a, int b) { return a + b; }
EMSCRIPTEN_KEEPALIVE void *pointer_to_add(void) { return add; }
EMSCRIPTEN_KEEPALIVE size_t measure(const char *text) { return strlen(text); }
EMSCRIPTEN_KEEPALIVE int last_byte(const char *data, size_t length) { return data[length - 1]; }

// read_files reads every file beneath a folder, and counts them.
EMSCRIPTEN_KEEPALIVE int read_files(const char *folder) {
  DIR *dir = opendir(folder);
  int count = 0;
  for (struct dirent *entry; (entry = readdir(dir));) {
    char path[256];
    if (entry->d_name[0] == '.') continue;
    snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
    if (entry->d_type == DT_DIR) {
      count += read_files(path);
      continue;
    }
    FILE *file = fopen(path, "r");
    if (!file || !fgets(path, sizeof path, file) || fclose(file)) abort();
    count++;
  }
  closedir(dir);
  return count;
}
