// Greets each line of input. <img src=x onerror="document.title='broken'">
#include <stdio.h>
#include <string.h>

int main(void) {
  char line[80] = "<b>bold</b>";
  int count = 0;
  puts("first");
  puts("second");
  while (fputs("name? ", stdout), fgets(line, sizeof line, stdin)) {
    if (strcmp(line, "trap\n") == 0) __builtin_trap();
    count++;
    printf("\033[1mhe\033]0;title\all\033(Bo\033[0m %s", line);
  }
  fprintf(stderr, "%d greeted\n", count);
  return 3;
}
