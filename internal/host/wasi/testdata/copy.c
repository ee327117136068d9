// copy stdio|direct SIZE writes 256 MB in pieces of SIZE bytes, and reads them back.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int buffered = argv[1][0] == 's', size = atoi(argv[2]), pieces = (256 << 20) / size;
  char *piece = calloc(1, size);
  FILE *f = fopen("data", "w+");
  for (int i = 0; i < pieces; i++)
    assert((buffered ? fwrite(piece, 1, size, f) : write(fileno(f), piece, size)) == size);
  rewind(f);
  for (int i = 0; i < pieces; i++)
    assert((buffered ? fread(piece, 1, size, f) : read(fileno(f), piece, size)) == size);
  return unlink("data") || fclose(f);
}
