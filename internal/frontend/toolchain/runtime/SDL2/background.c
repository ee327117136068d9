// Where timers and audio callbacks run: inside the program's own waits, or on the thread of background_thread.c.
#include "internal.h"

__EMTERP_DEFAULT Sint64 run_timers(void) { return FOREVER; }
__EMTERP_DEFAULT void drop_timers(void) {}
__EMTERP_DEFAULT Sint64 run_audio(void) { return FOREVER; }
__EMTERP_DEFAULT void close_audio(void) {}

// It is linked only when the toolchain's background.go asks for it.
__attribute__((weak)) void start_background_thread(enum background_work work);

Sint64 feed_speaker(void) { return start_background_thread ? FOREVER : run_audio(); }

Sint64 run_background(void) {
  if (start_background_thread) return FOREVER;
  Sint64 timers = run_timers(), audio = run_audio();
  return SDL_min(timers, audio);
}

void reschedule(enum background_work work) {
  if (start_background_thread) start_background_thread(work);
}
