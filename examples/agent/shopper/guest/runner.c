// Runs the JavaScript in its argument as a job. The script's main gets the job's input, and returns its result.
// These, and all that goes to and from tools, are JSON.
#include <emterp/job.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <duktape.c>

// Pushes a message's value, or throws its error.
static void push_message(duk_context *js, emterp_message *message) {
  int failed = message->failed;
  duk_push_lstring(js, message->data, message->size);
  free(message);
  if (failed) (void)duk_generic_error(js, "%s", duk_get_string(js, -1));
  duk_json_decode(js, -1);
}

static duk_ret_t start_tool(duk_context *js) {
  duk_size_t size;
  duk_json_encode(js, 1);
  const char *input = duk_to_lstring(js, 1, &size);
  duk_push_uint(js, emterp_tool_start(duk_require_string(js, 0), input, size));
  return 1;
}

static duk_ret_t wait_for_tool(duk_context *js) {
  push_message(js, emterp_tool_wait(duk_require_uint(js, 0), -1));
  return 1;
}

static duk_ret_t sleep_seconds(duk_context *js) {
  sleep(duk_require_uint(js, 0));
  return 0;
}

static duk_ret_t print_line(duk_context *js) {
  puts(duk_safe_to_string(js, 0));
  fflush(stdout);
  return 0;
}

static duk_ret_t run(duk_context *js, void *script) {
  static const duk_function_list_entry globals[] = {
      {"start", start_tool, 2}, {"wait", wait_for_tool, 1}, {"sleep", sleep_seconds, 1}, {"print", print_line, 1}, {0},
  };
  duk_push_global_object(js);
  duk_put_function_list(js, -1, globals);
  duk_eval_string_noresult(js, script);

  emterp_job_ready(); // all jobs share the interpreter and the compiled script
  duk_get_global_string(js, "main");
  push_message(js, emterp_job_input());
  duk_call(js, 1);
  duk_json_encode(js, -1);
  return 1;
}

int main(int argc, char **argv) {
  duk_context *js = duk_create_heap_default();
  if (duk_safe_call(js, run, argv[1], 0, 1) != DUK_EXEC_SUCCESS) {
    fprintf(stderr, "%s\n", duk_safe_to_stacktrace(js, -1));
    return 1;
  }
  duk_size_t size;
  const char *result = duk_to_lstring(js, -1, &size);
  emterp_job_finish(result, size);
}
