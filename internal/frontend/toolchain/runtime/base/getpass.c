#include "internal.h"
#include <stdio.h>
#include <termios.h>

__EMTERP_DEFAULT char *getpass(const char *prompt) {
  static char *line;
  static size_t room;
  struct termios before;
  int is_terminal = tcgetattr(STDIN_FILENO, &before) == 0;
  if (is_terminal) {
    struct termios silent = before;
    silent.c_lflag &= ~ECHO;
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &silent);
  }
  fputs(prompt, stderr);
  ssize_t length = getline(&line, &room, stdin);
  if (is_terminal) {
    tcsetattr(STDIN_FILENO, TCSANOW, &before);
    fputc('\n', stderr);
  }
  if (length < 0) return NULL;
  line[strcspn(line, "\n")] = 0;
  return line;
}
