// Uses the terminal in the way that each line of input names.
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

static struct termios cooked;

static void turn_off(tcflag_t local, tcflag_t input) {
  struct termios mode = cooked;
  mode.c_lflag &= ~local;
  mode.c_iflag &= ~input;
  tcsetattr(STDIN_FILENO, TCSANOW, &mode);
}

static void progress(void) {
  for (int percent = 0; percent <= 100; percent += 10) {
    printf("\rProgress: \033[32m%d%%\033[0m", percent);
    fflush(stdout);
  }
  puts("");
}

static void secret(void) {
  char word[40];
  turn_off(ECHO, 0);
  printf("Password: ");
  fgets(word, sizeof word, stdin);
  printf("%zu bytes\n", strlen(word));
}

// Shows the code of each byte up to a q, on the alternate screen.
static void keys(void) {
  struct winsize size;
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  turn_off(ICANON | ECHO | ISIG, ICRNL);
  printf("\033[?1049h\033[?1h\033[%d;1H\033[7m%d by %d\033[m\033[3;5Hkeys:", size.ws_row, size.ws_col, size.ws_row);
  unsigned char key;
  while (fflush(stdout), read(STDIN_FILENO, &key, 1) == 1 && key != 'q') printf(" %02x", key);
  printf("\033[?1l\033[?1049l");
}

int main(void) {
  tcgetattr(STDIN_FILENO, &cooked);
  char line[80];
  while (printf("> "), fgets(line, sizeof line, stdin)) {
    if (strcmp(line, "progress\n") == 0) progress();
    else if (strcmp(line, "secret\n") == 0) secret();
    else if (strcmp(line, "keys\n") == 0) keys();
    else if (strcmp(line, "flood\n") == 0) for (int i = 1; i <= 30000; i++) printf("line %d\n", i);
    else printf("\033]0;title\a\033]8;;https://site.test\a<b>got</b>\033]8;;\a %s", line);
    turn_off(0, 0);
  }
  puts("end");
}
