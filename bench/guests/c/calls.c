// Recursion, small functions, and calls through pointers in a tree of expressions and in qsort.
#include "kernel.h"

static KEEP uint32_t fibonacci(uint32_t n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static KEEP int takeuchi(int x, int y, int z) {
  return y < x ? takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y)) : z;
}

struct node { uint32_t (*evaluate)(const struct node *); const struct node *left, *right; uint32_t value; };

static uint32_t leaf(const struct node *n) { return n->value; }
static uint32_t sum(const struct node *n) { return n->left->evaluate(n->left) + n->right->evaluate(n->right); }
static uint32_t mix(const struct node *n) { return n->left->evaluate(n->left) * 3 ^ n->right->evaluate(n->right); }

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static uint32_t round_of_work(uint32_t seed) {
  static struct node tree[1024];
  int numbers[200];
  for (int i = 1; i < 1024; i++)
    tree[i] = i < 512 ? (struct node){i % 3 ? sum : mix, tree + 2 * i, tree + 2 * i + 1} : (struct node){leaf, .value = next_random(&seed)};
  for (int i = 0; i < 200; i++) numbers[i] = next_random(&seed);
  qsort(numbers, 200, sizeof *numbers, compare);
  uint32_t total = fibonacci(20 + seed % 2) + takeuchi(16, 10, 4 + seed % 2) + numbers[100];
  for (int i = 0; i < 20; i++) total += tree[1].evaluate(tree + 1);
  return total;
}
