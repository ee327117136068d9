// The Towers of Hanoi as anyone would write it: recursive, with a sleep after each move.
// It uses no C library, so that its module is a few hundred bytes.

#define IMPORT(module, name) __attribute__((import_module(module), import_name(#name))) name
#define KEEP __attribute__((noinline))

struct buffer { const char *start; unsigned length; };
void IMPORT("env", emscripten_sleep)(unsigned milliseconds);
int IMPORT("wasi_snapshot_preview1", fd_write)(int fd, const struct buffer *buffers, int count, unsigned *written);

static KEEP void print(const char *text, unsigned length) {
  unsigned written;
  fd_write(1, &(struct buffer){text, length}, 1, &written);
}

static KEEP void move(int disk, char from, char to) {
  char line[] = "move disk ? from ? to ?\n";
  line[10] = '0' + disk, line[17] = from, line[22] = to;
  print(line, sizeof line - 1);
  emscripten_sleep(150);
}

static KEEP void hanoi(int disks, char from, char to, char spare) {
  if (disks == 0) return;
  hanoi(disks - 1, from, spare, to);
  move(disks, from, to);
  hanoi(disks - 1, spare, to, from);
}

void _start(void) {
  hanoi(3, 'A', 'C', 'B');
  print("done\n", 5);
}
