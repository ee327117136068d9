/* Variables that have the names of functions which the library links along with remove. */
#include <dirent.h>
#include <stdlib.h>

#include "check.h"

extern int link[3];
int symlink = 5;
void fill_link(void);

int main(void) {
  uint count = NAME_MAX / 85; /* glibc's <stdlib.h> and <dirent.h> have these names */
  fill_link();
  CHECK(link[count - 1] == 7 && symlink == 5);
  CHECK(remove("/missing") == -1);
  puts("ok");
}
