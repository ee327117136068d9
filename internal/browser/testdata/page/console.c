// Obeys one command on each line.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>

static void read_one_key(void) {
  struct termios usual, raw;
  tcgetattr(0, &usual);
  raw = usual;
  raw.c_lflag &= ~(ICANON | ECHO);
  tcsetattr(0, TCSANOW, &raw);
  puts("press a key");
  printf("key %d\n", getchar());
  tcsetattr(0, TCSANOW, &usual);
}

static void print_and_spin(int rows) {
  for (int i = 1; i <= rows; i++) printf("row %d\n", i);
  for (;;) __asm__ volatile("");
}

__attribute__((noinline)) void fall_over(void) { __builtin_trap(); }

int main(int argc, char **argv) {
  fprintf(stderr, "arguments: %d\n", argc - 1);
  char line[100];
  for (int count = 1; printf("%d> ", count), fflush(stdout), fgets(line, sizeof line, stdin); count++) {
    if (!strcmp(line, "trap\n")) fall_over();
    else if (!strcmp(line, "key\n")) read_one_key();
    else if (!strcmp(line, "style\n")) puts("10%\r99%\nab\bc \033[1;32mgreen\033[0m <b>text</b>");
    else if (!strcmp(line, "spin\n")) for (puts("spinning");;) __asm__ volatile("");
    else if (!strcmp(line, "flood\n")) for (unsigned i = 0;; i++) printf("flood %u\n", i);
    else if (!strcmp(line, "table\n")) print_and_spin(20000);
    else printf("read %s", line);
  }
  puts("end of input");
  return 3;
}
