void each(void **items, void (*visit)(void *item, void *context)) {
  while (*items) visit(*items++, 0);
}
