// Timers, main loops, and what happens after main. The event loop itself is the host's.
#include <emscripten.h>

__EMTERP_BUILTIN(event_loop) void __emterp_event_loop(void);
__EMTERP_BUILTIN(async_call) void __emterp_async_call(em_arg_callback_func func, void *arg, int ms);
__EMTERP_BUILTIN(main_loop_set) void __emterp_main_loop_set(void *func, int params, void *arg, int fps);
__EMTERP_BUILTIN(main_loop_exists) int __emterp_main_loop_exists(void);
EMTERP_IMPORT(emscripten_force_exit) _Noreturn void __emterp_exit_at_once(int status);

// Emscripten never shuts down a runtime that was kept alive, so exit handlers do not run.
static _Noreturn void end_live_runtime(int status) {
  fflush(NULL);
  __emterp_exit_at_once(status);
}

static inline __attribute__((always_inline)) void run_event_loop(void) {
  // The loop may never end, and with it the chance to flush.
  fflush(NULL);
  setvbuf(stdout, NULL, _IOLBF, 0);
  __emterp_event_loop();
}

// Kept in a library too, where the engine looks for the import to run scheduled callbacks.
__attribute__((used)) void __emterp_after_main(int status) {
  int left_loop = __emterp_main_loop_exists();
  run_event_loop();
  if (left_loop) end_live_runtime(status);
}

void emscripten_exit_with_live_runtime(void) {
  run_event_loop();
  end_live_runtime(0);
}

void emscripten_async_call(em_arg_callback_func func, void *arg, int ms) { __emterp_async_call(func, arg, ms); }

void emscripten_set_main_loop(em_callback_func func, int fps, int simulate_infinite_loop) {
  __emterp_main_loop_set(func, 0, NULL, fps);
  if (simulate_infinite_loop) emscripten_exit_with_live_runtime();
}

void emscripten_set_main_loop_arg(em_arg_callback_func func, void *arg, int fps, int simulate_infinite_loop) {
  __emterp_main_loop_set(func, 1, arg, fps);
  if (simulate_infinite_loop) emscripten_exit_with_live_runtime();
}
