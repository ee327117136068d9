// Two conservative collectors look for a pointer that only a local variable holds.
#include <emscripten.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define KEEP __attribute__((noinline))
static volatile uintptr_t hidden;
static void *stack_top;
static int found;

static void look(void *from, void *to) {
  for (volatile uintptr_t *word = from; word < (uintptr_t *)to; word++) found |= ~*word == hidden;
}

static KEEP int *make(int value) {
  int *cell = malloc(sizeof *cell);
  *cell = value;
  hidden = ~(uintptr_t)cell;
  return cell;
}

static KEEP void collect_by_scans(void) {
  emscripten_scan_stack(look);
  emscripten_scan_registers(look);
}

static KEEP void flush(jmp_buf registers) { setjmp(registers); }

static KEEP void collect_by_setjmp(void) {
  jmp_buf registers;
  flush(registers);
  look(&registers, stack_top);
}

static KEEP void work(void (*collect)(void)) {
  for (int i = 1; i <= 2; i++) {
    int *cell = make(i * 11);
    found = 0;
    collect();
    emscripten_sleep(1);
    printf("cell %d is %s\n", *cell, found ? "live" : "lost");
  }
}

int main(void) {
  char top;
  stack_top = &top;
  work(collect_by_scans);
  work(collect_by_setjmp);
}
