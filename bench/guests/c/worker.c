// A durable job with 70 MB of data. Its input is STEPS STRIDE. Each step changes 100 KB, STRIDE bytes on from the last,
// and calls a tool. With no steps it sleeps for a day, unless it is signalled.
#include <emterp/job.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORDS = 70000000 / 4, CHANGED = 100000 / 4 };

static unsigned *volatile kept;

int main(void) {
  unsigned *words = kept = malloc(WORDS * 4), state = 1;
  for (size_t i = 0; i < WORDS; i++) words[i] = (state = state * 1664525 + 1013904223) >> 26 | i << 16 & 0x30000;
  emterp_job_ready();

  unsigned steps, stride;
  sscanf(emterp_job_input()->data, "%u %u", &steps, &stride);
  if (!steps) emterp_signal_wait("wake", 24 * 3600);
  for (unsigned step = 0; step < steps; step++) {
    unsigned *part = words + step * (stride / 4) % (WORDS - CHANGED);
    for (size_t i = 0; i < CHANGED; i++) part[i] += step + 1;
    free(emterp_tool_call("echo", part, 64));
  }
  emterp_job_finish("done", 4);
}
