// A sleep that does nothing, for the native builds that the benchmarks compare with.
#pragma once
static inline void emscripten_sleep(unsigned milliseconds) { (void)milliseconds; }
