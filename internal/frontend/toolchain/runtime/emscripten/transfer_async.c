// The callback forms of wget and idb.
#include "transfer.h"

struct request {
  completion done;
  void *arg, *onsuccess;
  em_arg_callback_func onerror;
};

// Frees a request, and calls its onerror if it failed. Returns whether onsuccess is to be called.
static int settle(struct request *stored, int failed, struct request *r) {
  *r = *stored;
  free(stored);
  if (failed && r->onerror) r->onerror(r->arg);
  return !failed && r->onsuccess;
}

static void data_done(void *stored, int id, int outcome) {
  struct request r;
  void *data = __emterp_take_data(id, outcome);
  if (settle(stored, !data, &r)) ((em_async_wget_onload_func)r.onsuccess)(r.arg, data, outcome);
  free(data);
}

static void file_done(void *stored, int id, int outcome) {
  struct request r;
  int failed = __emterp_take_file(id, outcome, ((struct request *)stored)->arg);
  if (settle(stored, failed, &r)) ((em_str_callback_func)r.onsuccess)(r.arg);
  free(r.arg);
}

static void exists_done(void *stored, int id, int outcome) {
  struct request r;
  __emterp_transfer_take(id, NULL, 0);
  if (settle(stored, outcome < 0, &r)) ((em_idb_exists_func)r.onsuccess)(r.arg, outcome);
}

static void change_done(void *stored, int id, int outcome) {
  struct request r;
  __emterp_transfer_take(id, NULL, 0);
  if (settle(stored, outcome < 0, &r)) ((em_arg_callback_func)r.onsuccess)(r.arg);
}

static void refused(void *stored) { ((struct request *)stored)->done(stored, 0, -1); }

static void *needed(void *memory) {
  if (memory) return memory;
  fputs("out of memory for an asynchronous request\n", stderr);
  abort();
}

static void begin(enum operation operation, const char *name, const char *key, const void *data, int size, struct request r) {
  struct request *stored = needed(malloc(sizeof r));
  *stored = r;
  if (!start(operation, name, key, data, size, r.done, stored)) emscripten_async_call(refused, stored, 0);
}

void emscripten_async_wget(const char *url, const char *file, em_str_callback_func onload, em_str_callback_func onerror) {
  begin(DOWNLOAD, url, "", NULL, 0, (struct request){file_done, needed(strdup(file)), onload, (em_arg_callback_func)onerror});
}

void emscripten_async_wget_data(const char *url, void *arg, em_async_wget_onload_func onload, em_arg_callback_func onerror) {
  begin(DOWNLOAD, url, "", NULL, 0, (struct request){data_done, arg, onload, onerror});
}

void emscripten_idb_async_load(const char *db, const char *key, void *arg, em_idb_onload_func onload, em_arg_callback_func onerror) {
  begin(LOAD, db, key, NULL, 0, (struct request){data_done, arg, onload, onerror});
}

void emscripten_idb_async_store(const char *db, const char *key, void *data, int size, void *arg, em_arg_callback_func onstore,
                                em_arg_callback_func onerror) {
  begin(STORE, db, key, data, size, (struct request){change_done, arg, onstore, onerror});
}

void emscripten_idb_async_delete(const char *db, const char *key, void *arg, em_arg_callback_func ondelete, em_arg_callback_func onerror) {
  begin(DELETE, db, key, NULL, 0, (struct request){change_done, arg, ondelete, onerror});
}

void emscripten_idb_async_exists(const char *db, const char *key, void *arg, em_idb_exists_func oncheck, em_arg_callback_func onerror) {
  begin(EXISTS, db, key, NULL, 0, (struct request){exists_done, arg, oncheck, onerror});
}

void emscripten_idb_async_clear(const char *db, void *arg, em_arg_callback_func onclear, em_arg_callback_func onerror) {
  begin(CLEAR, db, "", NULL, 0, (struct request){change_done, arg, onclear, onerror});
}
