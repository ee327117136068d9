// Needs the document, which a worker lacks.
#include <emscripten.h>

int main(void) {
  EM_ASM(out("title " + document.title));
  emscripten_sleep(1000000);
}
