// A job that does what its input says, word by word. Its result is its first argument, and all that it was told.
#include <emterp/job.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char result[1 << 16];

static void note(emterp_message *message) {
  strcat(result, !message ? " timeout" : message->failed ? " !" : " ");
  if (message) strncat(result, message->data, 200);
  free(message);
}

// Pays random sums, three at once, until the signal "stop". Notes the number of payments and their total.
static void pay(void) {
  unsigned count = 0, total = 0;
  do {
    char sums[3][16];
    unsigned calls[3];
    for (int i = 0; i < 3; i++, count++) {
      unsigned sum = arc4random() % 100000;
      total += sum;
      calls[i] = emterp_tool_start("pay", sums[i], sprintf(sums[i], "%u", sum));
    }
    for (int i = 0; i < 3; i++) {
      emterp_message *receipt = emterp_tool_wait(calls[i], -1);
      if (strcmp(receipt->data, sums[i])) abort();
      free(receipt);
    }
    putchar('.');
  } while (!emterp_signal_wait("stop", 0.001));
  sprintf(result + strlen(result), " %u %u", count, total);
}

int main(int argc, char **argv) {
  strcpy(result, argv[0]);
  emterp_job_ready();
  for (char *word = strtok(emterp_job_input()->data, " "); word; word = strtok(NULL, " ")) {
    char *rest = word + 1;
    switch (*word) {
    case '>': note(emterp_tool_call(rest, "x", 1)); break;
    case '&': emterp_tool_start(rest, "x", 1); break;
    case '<': note(emterp_tool_wait(0, -1)); break;
    case '?': note(emterp_signal_wait(rest, -1)); break;
    case '~': note(emterp_signal_wait(rest, 60)); break;
    case 'z': sleep(atoi(rest)); break;
    case 'p': printf("%*s\n", atoi(rest), "."), fflush(stdout); break;
    case 'r': for (int i = atoi(rest); i > 0; i--) free(emterp_tool_call("echo", "x", 1)); break;
    case '$': pay(); break;
    case 'l': for (volatile int spin = 1; spin;) {} break;
    case 'x': exit(atoi(rest));
    }
  }
  emterp_job_finish(result, strlen(result));
}
