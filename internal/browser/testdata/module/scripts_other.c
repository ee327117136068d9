#include <emscripten.h>

EM_JS(int, length_plus, (const char *text, int more), { return UTF8ToString(text).length + more; })
EM_ASYNC_JS(double, later, (double x), {
  await new Promise((resolve) => setTimeout(resolve));
  return x * _twice(2);
})

int from_other_file(void) {
  EM_ASM(out("plain"));
  return EM_ASM_INT({ return 8; });
}
