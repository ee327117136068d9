// Prints a line for each file that it is given: all that a program can see of the surface, a tab, and its pixels.
// Further lines are for the frames of a GIF file. A file named "x.as.png" or "x.as.jpg" is first made, by saving x.
#include <SDL_image.h>
#include <stdio.h>
#include <string.h>

static void describe(const char *name, SDL_Surface *surface) {
  printf("%s: ", name);
  if (!surface) {
    printf("failed\t%s\n", SDL_GetError());
    return;
  }
  SDL_BlendMode mode;
  SDL_GetSurfaceBlendMode(surface, &mode);
  printf("%s %dx%d blend %d", SDL_GetPixelFormatName(surface->format->format), surface->w, surface->h, mode);
  Uint32 key;
  if (SDL_GetColorKey(surface, &key) == 0) printf(" key %x", key);
  const SDL_Palette *palette = surface->format->palette;
  for (int i = 0; palette && i < palette->ncolors; i++) {
    SDL_Color c = palette->colors[i];
    printf(" %02x%02x%02x%02x", c.r, c.g, c.b, c.a);
  }
  putchar('\t');
  for (int y = 0; y < surface->h; y++) {
    const Uint8 *row = (Uint8 *)surface->pixels + y * surface->pitch;
    for (int x = 0; x < surface->w * surface->format->BytesPerPixel; x++) printf("%02x", row[x]);
  }
  putchar('\n');
}

static void describe_frames(const char *name) {
  IMG_Animation *animation = IMG_LoadAnimation(name);
  for (int i = 0; animation && i < animation->count; i++) {
    char label[100];
    snprintf(label, sizeof label, "%s, frame %d for %d ms", name, i, animation->delays[i]);
    SDL_Surface *colors = SDL_ConvertSurfaceFormat(animation->frames[i], SDL_PIXELFORMAT_RGBA32, 0);
    describe(label, colors);
    SDL_FreeSurface(colors);
  }
  IMG_FreeAnimation(animation);
}

static void save(const char *name, const char *suffix) {
  char original[100];
  snprintf(original, sizeof original, "%.*s", (int)(suffix - name), name);
  SDL_Surface *surface = IMG_Load(original);
  if (strcmp(suffix, ".as.png") == 0) IMG_SavePNG(surface, name);
  else IMG_SaveJPG(surface, name, 95);
  SDL_FreeSurface(surface);
}

// An archive is images one after another.
static void describe_archive(const char *name) {
  SDL_RWops *stream = SDL_RWFromFile(name, "rb");
  while (SDL_RWtell(stream) < SDL_RWsize(stream)) {
    printf("is %d%d%d%d, ", IMG_isPNG(stream), IMG_isJPG(stream), IMG_isGIF(stream), IMG_isBMP(stream));
    SDL_Surface *surface = IMG_Load_RW(stream, 0);
    describe(name, surface);
    if (!surface) break;
  }
  SDL_RWclose(stream);
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    const char *name = argv[i];
    if (strstr(name, ".as.")) save(name, strstr(name, ".as."));
    if (strcmp(name, "archive") == 0) {
      describe_archive(name);
      continue;
    }
    SDL_Surface *surface = IMG_Load(name);
    if (strcmp(name, "array") == 0) surface = IMG_ReadXPMFromArray((char *[]){"2 2 2 1", "a c None", "b c #123", "ab", "bb"});
    describe(name, surface);
    SDL_FreeSurface(surface);
    if (strstr(name, "animation")) describe_frames(name);
  }
}
