// A small durable job. It calls a tool as often as its input says, and then sleeps until it is signalled.
#include <emterp/job.h>
#include <stdlib.h>

int main(void) {
  emterp_job_ready();
  for (int left = atoi(emterp_job_input()->data); left > 0; left--) free(emterp_tool_call("echo", &left, sizeof left));
  emterp_signal_wait("wake", 24 * 3600);
  emterp_job_finish("done", 4);
}
