struct sides { int left, right; };
int left(void), right(void);
