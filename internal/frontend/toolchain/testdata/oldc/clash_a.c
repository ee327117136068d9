/* Variables that have the names of functions which the library links along with remove. */
#include <stdlib.h>

#include "check.h"

extern int link[3];
int symlink = 5;
void fill_link(void);

int main(void) {
  uint count = 3; /* glibc's <stdlib.h> has this type */
  fill_link();
  CHECK(link[count - 1] == 7 && symlink == 5);
  CHECK(remove("/missing") == -1);
  puts("ok");
}
