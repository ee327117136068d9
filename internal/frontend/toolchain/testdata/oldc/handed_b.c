void each(const char *text, int (*put)(int)) {
  while (*text) put(*text++);
}
