// Three threads race. What this prints changes with every change of the schedule, which --schedule-seed chooses.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static volatile unsigned order, balance;
static int rounds;

static void *run(void *argument) {
  for (int round = 0; round < rounds; round++) {
    unsigned before = balance;
    char *text = malloc(16 + round % 64);
    for (int i = 0; i < 20; i++) order = order * 31 + (uintptr_t)argument;
    snprintf(text, 16, "%d", round);
    balance = before + (atoi(text) == round);
    free(text);
    if (round % 512 == 100) usleep(50);
  }
  return NULL;
}

int main(int argc, char **argv) {
  pthread_t threads[3];
  rounds = atoi(argv[1]);
  for (uintptr_t i = 0; i < 3; i++) pthread_create(&threads[i], NULL, run, (void *)i);
  for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
  printf("%s, %u\n", balance == 3 * rounds ? "whole" : "lost", order);
}
