int left(void) { return 10; }
