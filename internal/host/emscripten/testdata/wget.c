// The test's server answers with the path that was asked for, and with 404 for "missing".
#include <emscripten.h>
#include <string.h>

static void show(const char *file) {
  char text[64] = "";
  FILE *f = fopen(file, "r");
  printf("%s: %s\n", file, f ? fgets(text, sizeof text, f) : "no file");
}

static void lost(const char *file) { printf("lost %s\n", file); }
static void loaded(void *arg, void *data, int size) { printf("%s %.*s\n", (char *)arg, size, (char *)data); }
static void failed(void *arg) { printf("%s failed\n", (char *)arg); }

int main(void) {
  printf("%d\n", emscripten_wget("one", "/tmp/new/folder/one"));
  show("/tmp/new/folder/one");
  printf("%d\n", emscripten_wget("missing", "/tmp/none"));
  show("/tmp/none");
  char longest[256] = "";
  if (emscripten_wget("one", memset(longest, 'n', 255)) != 0) puts("the longest name fails");

  void *data = NULL;
  int size = -7, error = -7;
  emscripten_wget_data("missing", &data, &size, &error);
  printf("%d %d %d\n", data == NULL, size, error);
  emscripten_wget_data("two", &data, &size, &error);
  printf("%.*s %d\n", size, (char *)data, error);
  free(data);

  char name[] = "/tmp/three";
  emscripten_async_wget("three", name, show, lost);
  name[5] = 'X';
  emscripten_async_wget("missing", name, show, lost);
  emscripten_async_wget_data("four", "data", loaded, failed);
  emscripten_async_wget_data("missing", "data", loaded, failed);
  emscripten_async_wget_data("missing", NULL, NULL, NULL);
  puts("main returns");
}
