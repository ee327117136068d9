// print: *head; head->next->value; head->next == 0; *head->next; length; head && head->value > 1
#include <stdlib.h>

struct node {
  int value;
  struct node *next;
};
static struct node *head;
static int length;

static void push(int value) {
  struct node *fresh = calloc(1, sizeof *fresh);
  fresh->value = value;
  fresh->next = head;
  head = fresh;
  length++;
}

int main(void) {
  for (int i = 1; i <= 3; i++)
    push(i);
  head->next->next->next = head;
  head = head->next;
  return 0;
}
