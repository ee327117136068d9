// A job's side of its runner, internal/job. Messages wait here until they are asked for, so the runner keeps nothing of them.
#include <emterp/job.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define RUNNER(name) __attribute__((import_module("emterp_job"), import_name(#name)))

RUNNER(ready) void __emterp_job_ready(void);
RUNNER(call) void __emterp_job_call(unsigned number, const char *tool, const void *input, size_t size);
// Returns a struct packet, or null: at the deadline, which is in milliseconds since 1970, or when another thread has had one.
RUNNER(receive) struct packet *__emterp_job_receive(int64_t deadline, size_t *size);
RUNNER(finish) _Noreturn void __emterp_job_finish(const void *result, size_t size);

enum kind { INPUT, ANSWER, FAILURE, SIGNAL };

// The runner leaves room for this side's fields, and ends both the name and the data with a zero byte.
struct packet {
  emterp_message message;
  struct packet *next;
  uint32_t kind;
  char name[];
};

static struct packet *first, **last = &first;

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

static bool matches(const struct packet *p, enum kind kind, unsigned call, const char *name) {
  if (kind == ANSWER) return (p->kind == ANSWER || p->kind == FAILURE) && (!call || p->message.call == call);
  return p->kind == kind && !strcmp(p->name, name);
}

static emterp_message *take(enum kind kind, unsigned call, const char *name) {
  for (struct packet **link = &first, *p; (p = *link); link = &p->next) {
    if (!matches(p, kind, call, name)) continue;
    *link = p->next;
    if (!p->next) last = link;
    return &p->message;
  }
  return NULL;
}

static bool receive(int64_t deadline) {
  size_t size;
  struct packet *p = __emterp_job_receive(deadline, &size);
  if (!p) return false;
  p->message.failed = p->kind == FAILURE;
  p->message.data = p->name + strlen(p->name) + 1;
  p->message.size = (char *)p + size - 1 - p->message.data;
  *last = p;
  last = &p->next;
  return true;
}

static emterp_message *await(enum kind kind, unsigned call, const char *name, double seconds) {
  const double ever = 1e12;
  int64_t deadline = seconds >= 0 && seconds < ever ? now() + (int64_t)(1000 * seconds + 0.999) : INT64_MAX;
  emterp_message *message;
  fflush(NULL);
  while (!(message = take(kind, call, name)))
    if (!receive(deadline) && now() >= deadline) return take(kind, call, name);
  return message;
}

void emterp_job_ready(void) {
  fflush(NULL);
  __emterp_job_ready();
}

emterp_message *emterp_job_input(void) { return await(INPUT, 0, "", -1); }
emterp_message *emterp_tool_wait(unsigned call, double seconds) { return await(ANSWER, call, "", seconds); }
emterp_message *emterp_signal_wait(const char *name, double seconds) { return await(SIGNAL, 0, name, seconds); }

unsigned emterp_tool_start(const char *tool, const void *input, size_t size) {
  static unsigned calls;
  unsigned number = ++calls;
  __emterp_job_call(number, tool, input, size);
  return number;
}

emterp_message *emterp_tool_call(const char *tool, const void *input, size_t size) {
  return emterp_tool_wait(emterp_tool_start(tool, input, size), -1);
}

void emterp_job_finish(const void *result, size_t size) {
  fflush(NULL);
  __emterp_job_finish(result, size);
}
