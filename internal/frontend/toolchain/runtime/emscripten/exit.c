#include <emscripten.h>

// Here no pending callback keeps a program alive past exit, so there is nothing more to force.
void emscripten_force_exit(int status) { exit(status); }
