// print: text; text[1]; *cursor; cursor; cursor + 2; names; names[1][0]; *names@2; padded; cursor - text
#include <string.h>

static char text[16] = "tab\there";
static char padded[40];
static const char *cursor = text;
static const char *names[3] = {"one", "t\"wo\\", 0};

int main(void) {
  cursor += 3;
  strcpy(text, "new\n");
  memset(padded, 'z', 20);
  padded[25] = 1;
  cursor = strchr(text, 'w');
  names[2] = "";
  return 0;
}
