#include <readline/readline.h>
#include <stdio.h>
#include <stdlib.h>

const char *rl_readline_name = "other";

char *readline(const char *prompt) {
  if (prompt) fputs(prompt, stdout);
  char *line = NULL;
  size_t capacity = 0;
  ssize_t length = getline(&line, &capacity, stdin);
  if (length < 0) {
    free(line);
    return NULL;
  }
  if (length > 0 && line[length - 1] == '\n') line[--length] = 0;
  if (length > 0 && line[length - 1] == '\r') line[--length] = 0;
  return line;
}

void add_history(const char *line) {}
void using_history(void) {}
void clear_history(void) {}
