int right(void) { return 20; }
