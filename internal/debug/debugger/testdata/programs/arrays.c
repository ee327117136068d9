// print: grid; grid[1]; grid[1][2]; *grid[0]@2; many; &grid[1][1] - &grid[0][0]; squares; **grid; rows[0][1]
static int grid[2][3];
static short many[30];
static int (*rows)[3] = grid + 1;

static void fill(int count) {
  static int squares[3];
  for (int i = 0; i < count; i++)
    squares[i] = i * i;
}

int main(void) {
  for (int row = 0; row < 2; row++)
    for (int column = 0; column < 3; column++)
      grid[row][column] = row * 10 + column;
  many[12] = rows[0][2];
  fill(3);
  return 0;
}
