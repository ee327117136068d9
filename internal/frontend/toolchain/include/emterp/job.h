/* What a durable job can ask of its runner. Any wait may outlast the process: see docs/jobs.md. */
#ifndef EMTERP_JOB_H
#define EMTERP_JOB_H
#include <emterp.h>
#include <stddef.h>
__EMTERP_BEGIN

/* A job's input, a tool's answer, or a signal. Give it to free. */
typedef struct emterp_message {
  unsigned call; /* the call that it answers */
  int failed;    /* whether the tool has failed for good. The data is then its error */
  char *data;    /* with a zero byte after it */
  size_t size;
} emterp_message;

/* Says that all before this is the same for every job, such as starting an interpreter. That part then runs only once, and
   all jobs share its memory. Call it before any other function of this file, and before seeding a random generator. */
void emterp_job_ready(void);

/* Returns the job's input. Call it once. */
emterp_message *emterp_job_input(void);

/* Starts a call of a tool, and returns its number. */
unsigned emterp_tool_start(const char *tool, const void *input, size_t size);

/* These return null if seconds pass first. A negative number means no limit. Call 0 is whichever is answered first. */
emterp_message *emterp_tool_wait(unsigned call, double seconds);
emterp_message *emterp_signal_wait(const char *name, double seconds);

/* Starts a call, and waits for its answer. */
emterp_message *emterp_tool_call(const char *tool, const void *input, size_t size);

/* Ends the job with a result. To make it fail, exit with a status other than zero. */
void emterp_job_finish(const void *result, size_t size) __attribute__((__noreturn__));

__EMTERP_END
#endif
