// An ordinary blocking program: it knows nothing of emterp.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int secret = atoi(argv[argc - 1]), tries = 0, guess;
  char line[80];
  for (;;) {
    printf("Your guess (1-100)? ");
    if (!fgets(line, sizeof line, stdin)) return puts("Goodbye."), 0;
    if (sscanf(line, "%d", &guess) != 1) {
      puts("That is not a number.");
      continue;
    }
    tries++;
    if (guess == secret) return printf("Right, at try %d.\n", tries), 0;
    puts(guess < secret ? "Higher." : "Lower.");
  }
}
