// setjmp in loops, branches and expressions, with several buffers, and longjmp through a pointer.
#include <emscripten.h>
#include <setjmp.h>
#include <stdio.h>

#define KEEP __attribute__((noinline))
static void (*volatile leave)(jmp_buf, int) = longjmp;

static KEEP int fail(jmp_buf buffer, int code) {
  emscripten_sleep(0);
  leave(buffer, code);
  return -1;
}

// start is dead on the way to the jump, so its register is free for the cursor.
static KEEP int walk(const char *start) {
  jmp_buf end;
  if (setjmp(end)) return *start;
  for (const char *cursor = start;; cursor++)
    if (!*cursor) fail(end, 0);
}

static KEEP void choose(int which) {
  static jmp_buf buffers[3];
  for (volatile int i = 0; i < 3; i++) {
    switch (setjmp(buffers[i])) {
      case 0: break;
      case 1: puts("one"); return;
      default:
        if (setjmp(buffers[0]) == 0) fail(buffers[0], 9);
        puts("inner");
        fail(buffers[1], 1);
    }
  }
  fail(buffers[which], which);
}

// Only the frame that owns a buffer takes its jump.
static KEEP int nest(int depth, jmp_buf *third) {
  jmp_buf here;
  volatile char pad[1000];
  pad[0] = depth;
  if (setjmp(here)) return 100 * pad[0];
  return depth == 6 ? fail(*third, 1) : 1 + nest(depth + 1, depth == 3 ? &here : third);
}

int main(void) {
  printf("%c\n", walk("abc"));
  for (int which = 0; which < 3; which++) choose(which);
  int total = 0;
  for (int i = 0; i < 20; i++) total += nest(0, NULL);
  printf("%d\n", total);
}
