// A console program: it prompts, reads a line, sleeps and prints.
#include <emscripten.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  char name[80];
  printf("What is your name? ");
  fflush(stdout);
  if (!fgets(name, sizeof name, stdin)) return 1;
  name[strcspn(name, "\n")] = 0;
  for (int i = 3; i > 0; i--) {
    printf("%d...\n", i);
    emscripten_sleep(10);
  }
  printf("Hello, %s!\n", name);
}
