int link[3];

void fill_link(void) { link[2] = 7; }
