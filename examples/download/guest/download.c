// Downloads each of its arguments in a plain loop, and tries again after a failure.
#include <emscripten.h>

enum { ATTEMPTS = 3 };

static int download(const char *url) {
  for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
    void *data;
    int size, error;
    if (attempt > 1) emscripten_sleep(25 << attempt);
    emscripten_wget_data(url, &data, &size, &error);
    if (error) continue;
    printf("%s: %d bytes, attempt %d\n", url, size, attempt);
    free(data);
    return 0;
  }
  printf("%s: failed\n", url);
  return 1;
}

int main(int argc, char **argv) {
  int failed = 0;
  for (int i = 1; i < argc; i++) failed |= download(argv[i]);
  return failed;
}
