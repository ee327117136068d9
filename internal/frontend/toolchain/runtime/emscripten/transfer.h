// Downloads and storage operations. The host runs each in the background and keeps its result until it is taken.
#include <emscripten.h>
#include <string.h>

enum operation { DOWNLOAD, LOAD, STORE, DELETE, EXISTS, CLEAR };

// An outcome is the size of the result (for EXISTS, 0 or 1), or negative for a failure.
typedef void (*completion)(void *arg, int id, int outcome);

// Returns the transfer's number, or 0 if it is refused. The event loop calls done, unless that is null.
__EMTERP_BUILTIN(transfer_start)
int __emterp_transfer_start(enum operation, const char *name, size_t name_size, const char *key, size_t key_size, const void *data,
                            size_t size, completion done, void *arg);
__EMTERP_BUILTIN(transfer_wait) int __emterp_transfer_wait(int id);
// Copies up to size bytes of the result and forgets the transfer.
__EMTERP_BUILTIN(transfer_take) void __emterp_transfer_take(int id, void *buffer, size_t size);

static inline int start(enum operation operation, const char *name, const char *key, const void *data, int size, completion done, void *arg) {
  return size < 0 ? 0 : __emterp_transfer_start(operation, name, strlen(name), key, strlen(key), data, size, done, arg);
}

// Returns a transfer's result, with a zero byte after it, for the caller to free; or null.
void *__emterp_take_data(int id, int outcome);
// Writes a transfer's result to a file, and returns 0 on success.
int __emterp_take_file(int id, int outcome, const char *path);
