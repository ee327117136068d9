// Storage in both forms. Values are copied at the call, and operations keep their order.
#include <emscripten.h>

static void say(void *text) { printf("%s done\n", (char *)text); }
static void failed(void *text) { printf("%s failed\n", (char *)text); }
static void loaded(void *arg, void *data, int size) { printf("loaded %.*s\n", size, (char *)data); }
static void checked(void *arg, int exists) { printf("exists %d\n", exists); }

int main(void) {
  void *data;
  int size, exists, error;
  emscripten_idb_load("db", "key", &data, &size, &error);
  printf("missing %d\n", error);
  emscripten_idb_store("db", "key", "one", 3, &error);
  emscripten_idb_load("db", "key", &data, &size, &error);
  printf("%.*s %d\n", size, (char *)data, error);
  free(data);
  emscripten_idb_delete("db", "key", &error);
  emscripten_idb_exists("db", "key", &exists, &error);
  printf("exists %d %d\n", exists, error);
  emscripten_idb_clear("db", &error);

  char value[] = "two";
  emscripten_idb_async_store("db", "key", value, 3, "store", say, failed);
  value[0] = 'X';
  emscripten_idb_async_load("db", "key", "load", loaded, failed);
  emscripten_idb_async_exists("db", "key", "exists", checked, failed);
  emscripten_idb_async_delete("db", "other", NULL, NULL, NULL);
  emscripten_idb_async_clear("db", "clear", say, failed);
  emscripten_idb_async_load("db", "key", "load", loaded, failed);
  emscripten_idb_async_store("db", "key", value, -1, "negative", say, failed);
}
