// A job that observes clocks and randomness, has several calls in flight, sleeps, and waits for a signal.
#include <emterp/job.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static char table[1 << 20];

int main(void) {
  for (size_t i = 0; i < sizeof table; i++) table[i] = i * 7 % 251;
  emterp_job_ready();
  emterp_message *input = emterp_job_input();
  FILE *notes = fopen("/tmp/notes", "w+");
  int mistakes = 0;
  for (int round = 0; round < atoi(input->data); round++) {
    char requests[3][32];
    unsigned calls[3];
    for (int i = 0; i < 3; i++) {
      sprintf(requests[i], "%08x %ld", arc4random(), (long)clock());
      calls[i] = emterp_tool_start("echo", requests[i], strlen(requests[i]));
    }
    for (int i = 2; i >= 0; i--) {
      emterp_message *answer = emterp_tool_wait(calls[i], -1);
      mistakes += answer->failed || answer->size != strlen(requests[i]) || strcmp(answer->data, requests[i]);
      free(answer);
    }
    fprintf(notes, "%d", round % 10);
    printf("round %d\n", round);
    table[round * 4099]++;
  }
  time_t before = time(NULL);
  sleep(24 * 3600);
  mistakes += emterp_signal_wait("never", 3600) != NULL;
  long hours = (time(NULL) - before) / 3600;
  emterp_message *signal = emterp_signal_wait("go", -1);

  char digits[64] = "", result[128];
  rewind(notes);
  fgets(digits, sizeof digits, notes);
  emterp_job_finish(result, sprintf(result, "%d mistakes, %s, %ld hours, %s", mistakes, digits, hours, signal->data));
}
