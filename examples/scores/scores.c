// Prints a league table. One score comes out wrong: docs/tutorial-watchpoint.md finds out why.
#include <stdio.h>
#include <string.h>

struct player {
  char name[8];
  int score;
};

static struct player players[3];

static void rename_player(struct player *p, const char *name) {
  if (strlen(name) <= sizeof p->name)
    strcpy(p->name, name);
}

static void play_round(int round) {
  for (int i = 0; i < 3; i++)
    players[i].score += 10 + i;
  if (round == 17)
    rename_player(&players[1], "Comet II");
}

int main(void) {
  rename_player(&players[0], "Arrow");
  rename_player(&players[1], "Comet");
  rename_player(&players[2], "Ember");
  for (int round = 1; round <= 20; round++)
    play_round(round);
  for (int i = 0; i < 3; i++)
    printf("%d: %d\n", i, players[i].score);
  return 0;
}
