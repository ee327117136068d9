// print: box; box.corner[1]; box.corner[0].x - box.corner[1].y; *edge; edge->y; number; number.bytes[0]; sizeof box
struct point { int x, y; };
typedef struct {
  struct point corner[2];
  char name[8];
  struct { short depth; };
} Box;

static Box box = {{{1, 2}, {3, 4}}, "crate", {5}};
static struct point *edge = &box.corner[0];
static union { unsigned whole; unsigned char bytes[4]; float real; } number;

static struct point mirrored(struct point p) {
  int x = p.x;
  p.x = p.y;
  p.y = x;
  return p;
}

int main(void) {
  number.real = 1.5f;
  *edge = mirrored(box.corner[1]);
  edge++;
  edge->y = -40;
  box.name[5] = 's';
  number.whole >>= 3;
  return 0;
}
