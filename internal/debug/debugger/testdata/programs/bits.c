// print: word; word.level; word.level - 1; word.mode; colour; colour == BLUE; rights; (enum colour)5; word.wide >> 4
enum colour { RED, GREEN, BLUE = 7, NONE = -1 };
enum rights { READ = 1, WRITE = 2, RUN = 4 };
static struct {
  unsigned ready : 1;
  int level : 5;
  enum rights mode : 3;
  unsigned long long wide : 41;
  _Bool on : 1;
} word;
static enum colour colour;
static enum rights rights;

int main(void) {
  word.ready = 1;
  word.level = -9;
  word.mode = RUN;
  word.wide = 0x123456789aULL;
  word.on = 1;
  colour = BLUE;
  rights = READ | RUN;
  colour = NONE;
  rights = 9;
  colour = 3;
  return 0;
}
