// Prints what SDL_ttf makes of each font that it is given. A line is a label, a sign and values, with tabs between.
// The sign says how close to the real library's the values must be: = equal, 1 or 2 numbers within that, # similar pixels.
#include <SDL_ttf.h>
#include <stdio.h>

static const SDL_Color yellow = {250, 220, 10, 0}, glass = {250, 220, 10, 100}, navy = {0, 20, 90, 255};
static const char *const sentence = "AVATAR To Ward: 1,287 jumpy \xc3\xa9lves";
static char context[100];

static void print_surface(const char *label, SDL_Surface *surface) {
  if (!surface) {
    printf("%s %s\t=\t%s\n", context, label, SDL_GetError());
    return;
  }
  SDL_BlendMode mode;
  SDL_GetSurfaceBlendMode(surface, &mode);
  const SDL_Palette *palette = surface->format->palette;
  printf("%s %s\t=\t%s %dx%d, blend %d, key %d", context, label, SDL_GetPixelFormatName(surface->format->format), surface->w, surface->h, mode,
         SDL_HasColorKey(surface));
  if (!palette) printf(", color %06x", *(Uint32 *)surface->pixels & 0xffffff);
  for (int i = 0; palette && i < 256; i++) {
    SDL_Color c = palette->colors[i];
    printf(" %02x%02x%02x%02x", c.r, c.g, c.b, c.a);
  }
  printf("\n%s %s\t#\t", context, label);
  for (int y = 0; y < surface->h; y++) {
    const Uint8 *row = (Uint8 *)surface->pixels + y * surface->pitch;
    for (int x = 0; x < surface->w; x++) printf("%02x", palette ? row[x] : row[4 * x + 3]);
  }
  putchar('\n');
  SDL_FreeSurface(surface);
}

static void print_metrics(TTF_Font *font) {
  printf("%s metrics\t=\t%d %d %d %d\n", context, TTF_FontHeight(font), TTF_FontAscent(font), TTF_FontDescent(font), TTF_FontLineSkip(font));
  for (const char *c = " AHegjx1."; *c; c++) {
    int left, right, bottom, top, advance;
    TTF_GlyphMetrics(font, *c, &left, &right, &bottom, &top, &advance);
    printf("%s advance of %c\t=\t%d\n", context, *c, advance);
    printf("%s box of %c\t2\t%d %d %d %d\n", context, *c, left, right, bottom, top);
  }
}

static void print_sizes(TTF_Font *font) {
  int w, h, extent, count;
  TTF_SizeUTF8(font, sentence, &w, &h);
  printf("%s width\t=\t%d\n%s height\t1\t%d\n", context, w, context, h);
  TTF_MeasureUTF8(font, sentence, w / 2, &extent, &count);
  printf("%s half\t1\t%d %d\n", context, extent, count);
  printf("%s kerning\t=\t%d\n", context, TTF_GetFontKerningSizeGlyphs(font, 'A', 'V'));
}

static void print_wrapping(TTF_Font *font) {
  const char *story = "One two three\n\nan unbreakablewordthatislong and so on\n";
  for (int align = TTF_WRAPPED_ALIGN_LEFT; align <= TTF_WRAPPED_ALIGN_RIGHT; align++) {
    TTF_SetFontWrappedAlign(font, align);
    print_surface("wrapped", TTF_RenderText_Blended_Wrapped(font, story, yellow, 150));
    print_surface("newlines", TTF_RenderUTF8_Shaded_Wrapped(font, story, yellow, navy, 0));
    print_surface("one line", TTF_RenderUTF8_Blended_Wrapped(font, "Hi", yellow, 90));
  }
}

static void print_renderings(TTF_Font *font) {
  print_surface("solid", TTF_RenderUTF8_Solid(font, sentence, yellow));
  print_surface("shaded", TTF_RenderUTF8_Shaded(font, sentence, yellow, navy));
  print_surface("blended", TTF_RenderUTF8_Blended(font, sentence, yellow));
  print_surface("glass", TTF_RenderText_Blended(font, "\xe9t\xe9", glass));
  print_surface("shaded glass", TTF_RenderText_Shaded(font, "Glass", glass, navy));
  print_surface("unicode", TTF_RenderUNICODE_Blended(font, (Uint16[]){0x3a9, UNICODE_BOM_SWAPPED, 0x4100, 0}, yellow));
  print_surface("missing", TTF_RenderGlyph32_Blended(font, 0x4e00, yellow));
  print_surface("bad UTF-8", TTF_RenderUTF8_Blended(font, "a\xe9z", yellow));
  print_surface("empty", TTF_RenderText_Blended(font, "", yellow));
  print_wrapping(font);
  for (int style = TTF_STYLE_BOLD; style <= TTF_STYLE_STRIKETHROUGH; style *= 2) {
    TTF_SetFontStyle(font, style);
    print_metrics(font);
    print_surface("styled", TTF_RenderUTF8_Blended(font, sentence, yellow));
  }
  TTF_SetFontStyle(font, TTF_STYLE_UNDERLINE);
  TTF_SetFontOutline(font, 2);
  print_metrics(font);
  print_surface("outlined", TTF_RenderText_Blended(font, "Outline", yellow));
}

static void print_font(const char *path, long index) {
  snprintf(context, sizeof context, "%s %ld", path, index);
  TTF_Font *font = TTF_OpenFontIndex(path, 10, index);
  if (!font) {
    printf("%s\t=\t%s\n", context, SDL_GetError());
    return;
  }
  SDL_Delay(1); // the test takes a snapshot
  long faces = TTF_FontFaces(font);
  printf("%s\t=\t%s, %s, style %d, fixed %d, %ld faces, glyphs %d %d\n", context, TTF_FontFaceFamilyName(font), TTF_FontFaceStyleName(font),
         TTF_GetFontStyle(font), TTF_FontFaceIsFixedWidth(font) != 0, faces, TTF_GlyphIsProvided(font, 'a'), TTF_GlyphIsProvided32(font, 0x1f600));
  for (int points = 10; points < 60; points += points / 3) {
    snprintf(context, sizeof context, "%s %ld at %d", path, index, points);
    TTF_SetFontSize(font, points);
    print_metrics(font);
    print_sizes(font);
  }
  // Without hinting, the outlines are the same as FreeType's.
  snprintf(context, sizeof context, "%s %ld unhinted", path, index);
  TTF_SetFontSizeDPI(font, 18, 96, 96);
  TTF_SetFontHinting(font, TTF_HINTING_NONE);
  print_renderings(font);
  TTF_CloseFont(font);
  if (index + 1 < faces && index < 2) print_font(path, index + 1);
}

int main(int argc, char **argv) {
  TTF_Init();
  for (int i = 1; i < argc; i++) print_font(argv[i], 0);
}
