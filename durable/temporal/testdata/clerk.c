// The guest of the tests. The first word of its input says what to do with the rest.
#include <emterp/job.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static FILE *result;

static void report(emterp_message *message) {
  if (message->failed) fputs("failed: ", result);
  fwrite(message->data, 1, message->size, result);
  free(message);
}

// Makes random payments, three at a time, and reports them and the notes that it gets until the note "stop".
// A step that ran twice would make other payments the second time.
static void pay(void) {
  for (;;) {
    unsigned calls[3];
    char requests[3][4000];
    for (int i = 0; i < 3; i++) {
      int size = sprintf(requests[i], "payment %08x%08x%*s", arc4random(), arc4random(), i == 0 ? 3000 : 0, "");
      calls[i] = emterp_tool_start("pay", requests[i], size);
    }
    for (int i = 2; i >= 0; i--) {
      emterp_message *receipt = emterp_tool_wait(calls[i], -1);
      if (receipt->failed || strcmp(receipt->data, requests[i])) exit(2);
      fprintf(result, "%.24s\n", receipt->data);
      free(receipt);
    }
    usleep(20000);
    for (emterp_message *note; (note = emterp_signal_wait("note", 0)); free(note)) {
      if (!strcmp(note->data, "stop")) return;
      fprintf(result, "%s\n", note->data);
    }
  }
}

static void fan_out(int count) {
  long sum = 0;
  for (int i = 1; i <= count; i++) {
    char text[16];
    emterp_tool_start("echo", text, sprintf(text, "%d", i));
  }
  for (int i = 0; i < count; i++) sum += atoi(emterp_tool_wait(0, -1)->data);
  fprintf(result, "%ld", sum);
}

static void report_notes(void) {
  for (emterp_message *note; strcmp((note = emterp_signal_wait("note", -1))->data, "stop");) report(note);
}

// Has one slow call in flight while it takes notes.
static void overlap(void) {
  unsigned slow = emterp_tool_start("slow", "", 0);
  report_notes();
  report(emterp_tool_wait(slow, -1));
}

int main(void) {
  emterp_job_ready();
  char *text;
  size_t size;
  result = open_memstream(&text, &size);
  emterp_message *input = emterp_job_input();
  char *rest = input->data, *verb = strsep(&rest, " ");

  if (!strcmp(verb, "pay")) pay();
  if (!strcmp(verb, "fan")) fan_out(atoi(rest));
  if (!strcmp(verb, "overlap")) overlap();
  if (!strcmp(verb, "hoard")) {
    sleep(atoi(rest));
    report_notes();
  }
  if (!strcmp(verb, "call")) report(emterp_tool_call(rest, "", 0));
  if (!strcmp(verb, "sleep")) sleep(atoi(rest));
  if (!strcmp(verb, "exit")) exit(atoi(rest));
  if (!strcmp(verb, "relay")) {
    printf("%.5000s", rest);
    report(emterp_tool_call("echo", rest, strlen(rest)));
    report(emterp_signal_wait("note", -1));
    fputs(EDITION, result);
  }
  fflush(result);
  emterp_job_finish(text, size);
}
