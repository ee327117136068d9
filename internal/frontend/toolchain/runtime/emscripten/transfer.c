// The blocking forms of wget and idb.
#include "transfer.h"
#include <sys/stat.h>
#include <unistd.h>

void *__emterp_take_data(int id, int outcome) {
  char *data = outcome < 0 ? NULL : malloc((size_t)outcome + 1);
  __emterp_transfer_take(id, data, data ? outcome : 0);
  if (data) data[outcome] = 0;
  return data;
}

static void make_parents(const char *path) {
  char *copy = strdup(path);
  for (char *slash = copy; slash && *slash && (slash = strchr(slash + 1, '/'));) {
    *slash = 0;
    mkdir(copy, 0777);
    *slash = '/';
  }
  free(copy);
}

// Writes beside the file and renames, so that a failure leaves the old file whole.
static int replace_file(const char *path, const char *data, int size) {
  static const char name[] = ".wget.XXXXXX";
  const char *slash = strrchr(path, '/');
  size_t folder = slash ? slash + 1 - path : 0;
  char *temporary = calloc(folder + sizeof name, 1);
  int fd = temporary ? mkstemp(strcat(memcpy(temporary, path, folder), name)) : -1, written = 0;
  for (ssize_t n; fd >= 0 && written < size && (n = write(fd, data + written, size - written)) > 0;) written += n;
  int failed = fd < 0 || close(fd) != 0 || written < size || rename(temporary, path) != 0;
  if (failed && fd >= 0) unlink(temporary);
  free(temporary);
  return failed;
}

int __emterp_take_file(int id, int outcome, const char *path) {
  char *data = __emterp_take_data(id, outcome);
  if (!data) return 1;
  make_parents(path);
  int failed = replace_file(path, data, outcome);
  free(data);
  return failed;
}

int emscripten_wget(const char *url, const char *file) {
  int id = start(DOWNLOAD, url, "", NULL, 0, NULL, NULL);
  return __emterp_take_file(id, __emterp_transfer_wait(id), file);
}

static void fetch(enum operation operation, const char *name, const char *key, void **data, int *size, int *error) {
  int id = start(operation, name, key, NULL, 0, NULL, NULL), outcome = __emterp_transfer_wait(id);
  void *result = __emterp_take_data(id, outcome);
  if (error) *error = !result;
  if (!result) return;
  *data = result;
  *size = outcome;
}

static int perform(enum operation operation, const char *db, const char *key, const void *data, int size, int *error) {
  int id = start(operation, db, key, data, size, NULL, NULL), outcome = __emterp_transfer_wait(id);
  __emterp_transfer_take(id, NULL, 0);
  if (error) *error = outcome < 0;
  return outcome;
}

void emscripten_wget_data(const char *url, void **data, int *size, int *error) { fetch(DOWNLOAD, url, "", data, size, error); }
void emscripten_idb_load(const char *db, const char *key, void **data, int *size, int *error) { fetch(LOAD, db, key, data, size, error); }
void emscripten_idb_store(const char *db, const char *key, void *data, int size, int *error) { perform(STORE, db, key, data, size, error); }
void emscripten_idb_delete(const char *db, const char *key, int *error) { perform(DELETE, db, key, NULL, 0, error); }
void emscripten_idb_exists(const char *db, const char *key, int *exists, int *error) { *exists = perform(EXISTS, db, key, NULL, 0, error) > 0; }
void emscripten_idb_clear(const char *db, int *error) { perform(CLEAR, db, "", NULL, 0, error); }
