// Rendering text. It is drawn into an 8-bit surface, which then gets a palette or is turned into colours.
#include "font.h"

enum quality { SOLID, SHADED, BLENDED, LCD };

struct look {
  enum quality quality;
  SDL_Color color, background;
  bool wraps;
  Uint32 width; // to wrap at
};

static void draw_glyph(SDL_Surface *target, const Uint8 *pixels, SDL_Rect place) {
  int first = SDL_max(0, -place.x), end = SDL_min(place.w, target->w - place.x);
  for (int y = SDL_max(0, -place.y); y < place.h && place.y + y < target->h; y++) {
    const Uint8 *from = pixels + y * place.w;
    Uint8 *to = pixel_at(target, 0, place.y + y);
    for (int x = first; x < end; x++) to[place.x + x] |= from[x];
  }
}

static int aligned_left(const TTF_Font *font, int room, int w) {
  if (font->align == TTF_WRAPPED_ALIGN_RIGHT) return room - w;
  return font->align == TTF_WRAPPED_ALIGN_CENTER ? room / 2 - w / 2 : 0;
}

static bool draw_line(TTF_Font *font, SDL_Surface *target, struct text line, struct line_size size, int top, bool solid) {
  int left = aligned_left(font, target->w, size.w), pen = 0;
  top += size.origin_y;
  for (int i = 0; i < line.length; i++) {
    int x;
    struct glyph *glyph = set_character(font, line, i, &pen, &x);
    const Uint8 *pixels = glyph ? glyph_pixels(font, glyph, solid) : NULL;
    if (!pixels) return false;
    struct box box = glyph->bitmap;
    draw_glyph(target, pixels, (SDL_Rect){left + size.origin_x + x + box.left, top + font->ascent - box.top, box.w, box.h});
  }
  Uint32 ink = solid ? 1 : 255;
  if (font->style & TTF_STYLE_UNDERLINE) SDL_FillRect(target, &(SDL_Rect){left, top + font->underline_row, size.w, font->line_thickness}, ink);
  if (font->style & TTF_STYLE_STRIKETHROUGH)
    SDL_FillRect(target, &(SDL_Rect){left, top + font->strikethrough_row, size.w, font->line_thickness}, ink);
  return true;
}

static SDL_Surface *blank_surface(int w, Sint64 h) {
  if (w <= MAX_IMAGE_SIDE && h >= 0 && h <= MAX_IMAGE_SIDE) return SDL_CreateRGBSurfaceWithFormat(0, w, h, 8, SDL_PIXELFORMAT_INDEX8);
  SDL_SetError("The text is too large for a surface");
  return NULL;
}

static SDL_Surface *draw_single(TTF_Font *font, struct text text, struct line_size size, bool solid) {
  SDL_Surface *surface = blank_surface(size.w, size.h);
  if (surface && draw_line(font, surface, text, size, 0, solid)) return surface;
  SDL_FreeSurface(surface);
  return NULL;
}

// blank_paragraph makes a surface of the size that SDL_ttf gives wrapped text. Unbroken, the text has the size whole.
static SDL_Surface *blank_paragraph(TTF_Font *font, struct text rest, struct line_size whole, int width) {
  int lines = 0, widest = 0;
  for (; rest.length > 0; lines++) {
    struct text line;
    struct line_size size;
    if (!wrap(font, &rest, width, &line) || !measure(font, line, 0, &size)) return NULL;
    widest = SDL_max(widest, size.w);
  }
  if (width == 0) width = lines > 1 ? widest : whole.w;
  else if (lines == 1 && font->align == TTF_WRAPPED_ALIGN_LEFT) width = SDL_min(width, whole.w);
  return blank_surface(width, SDL_max(whole.h, font->line_skip) + (Sint64)font->line_skip * (lines - 1));
}

static SDL_Surface *draw_wrapped(TTF_Font *font, struct text rest, struct line_size whole, int width, bool solid) {
  REQUIRE(width >= 0, NULL);
  SDL_Surface *surface = blank_paragraph(font, rest, whole, width);
  for (int top = 0; surface && rest.length > 0; top += font->line_skip) {
    struct text line;
    struct line_size size;
    if (wrap(font, &rest, width, &line) && measure(font, line, 0, &size) && draw_line(font, surface, line, size, top, solid)) continue;
    SDL_FreeSurface(surface);
    return NULL;
  }
  return surface;
}

static Uint8 mix(int from, int to, int amount) { return from + (to - from) * amount / 255; }

static void fill_shades(SDL_Color shades[256], SDL_Color from, SDL_Color to) {
  for (int i = 0; i < 256; i++) shades[i] = (SDL_Color){mix(from.r, to.r, i), mix(from.g, to.g, i), mix(from.b, to.b, i), mix(from.a, to.a, i)};
}

static SDL_Surface *color_solid(SDL_Surface *ink, SDL_Color color) {
  SDL_Color colors[2] = {{255 - color.r, 255 - color.g, 255 - color.b, SDL_ALPHA_OPAQUE}, color};
  SDL_SetPaletteColors(ink->format->palette, colors, 0, 2);
  SDL_SetColorKey(ink, SDL_TRUE, 0);
  return ink;
}

// SDL_ttf fades the edges of translucent text to nothing, even over an opaque background.
static SDL_Surface *color_shaded(SDL_Surface *ink, SDL_Color color, SDL_Color background) {
  SDL_Color shades[256], faintest = background;
  if (color.a != SDL_ALPHA_OPAQUE || background.a != SDL_ALPHA_OPAQUE) {
    SDL_SetSurfaceBlendMode(ink, SDL_BLENDMODE_BLEND);
    if (background.a == SDL_ALPHA_OPAQUE) faintest.a = 0;
  }
  fill_shades(shades, faintest, color);
  shades[0] = background;
  SDL_SetPaletteColors(ink->format->palette, shades, 0, 256);
  return ink;
}

// color_true frees the ink.
static SDL_Surface *color_true(SDL_Surface *ink, SDL_Color from, SDL_Color to) {
  SDL_Color shades[256];
  Uint32 pixels[256];
  fill_shades(shades, from, to);
  for (int i = 0; i < 256; i++) pixels[i] = from_color(shades[i]);
  SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, ink->w, ink->h, 32, SDL_PIXELFORMAT_ARGB8888);
  for (int y = 0; surface && y < ink->h; y++) {
    const Uint8 *amounts = pixel_at(ink, 0, y);
    Uint32 *row = (Uint32 *)pixel_at(surface, 0, y);
    for (int x = 0, w = ink->w; x < w; x++) row[x] = pixels[amounts[x]];
  }
  SDL_FreeSurface(ink);
  return surface;
}

static SDL_Surface *apply_colors(SDL_Surface *ink, struct look look) {
  // Older programs leave alpha at 0, and mean opaque.
  SDL_Color color = look.color, background = look.background;
  if (color.a == 0) color.a = SDL_ALPHA_OPAQUE;
  if (background.a == 0) background.a = SDL_ALPHA_OPAQUE;
  switch (look.quality) {
  case SOLID: return color_solid(ink, color);
  case SHADED: return color_shaded(ink, color, background);
  case BLENDED: return color_true(ink, (SDL_Color){color.r, color.g, color.b, 0}, color);
  case LCD: return color_true(ink, background, (SDL_Color){color.r, color.g, color.b, background.a});
  }
}

static SDL_Surface *render(TTF_Font *font, const void *encoded, enum encoding encoding, struct look look) {
  if (!check_font(font)) return NULL;
  struct text text = decode_text(encoded, encoding);
  struct line_size size;
  SDL_Surface *ink = NULL;
  if (text.characters && measure(font, text, 0, &size)) {
    if (size.w == 0) SDL_SetError("Text has zero width");
    else if (look.wraps) ink = draw_wrapped(font, text, size, look.width, look.quality == SOLID);
    else ink = draw_single(font, text, size, look.quality == SOLID);
  }
  free(text.characters);
  return ink ? apply_colors(ink, look) : NULL;
}

// Each quality has eight functions. PARAMETERS are those for its colours, and COLORS are their values in a look.
#define TEXT_FUNCTIONS(Encoding, Unit, ENCODING, Quality, QUALITY)                                                      \
  SDL_Surface *TTF_Render##Encoding##_##Quality(TTF_Font *font, const Unit *text, PARAMETERS) {                         \
    return render(font, text, ENCODING, (struct look){QUALITY, COLORS});                                                \
  }                                                                                                                     \
  SDL_Surface *TTF_Render##Encoding##_##Quality##_Wrapped(TTF_Font *font, const Unit *text, PARAMETERS, Uint32 width) { \
    return render(font, text, ENCODING, (struct look){QUALITY, COLORS, .wraps = true, .width = width});                 \
  }

#define RENDER_FUNCTIONS(Quality, QUALITY)                                                 \
  TEXT_FUNCTIONS(Text, char, LATIN1, Quality, QUALITY)                                     \
  TEXT_FUNCTIONS(UTF8, char, UTF8, Quality, QUALITY)                                       \
  TEXT_FUNCTIONS(UNICODE, Uint16, UCS2, Quality, QUALITY)                                  \
  SDL_Surface *TTF_RenderGlyph_##Quality(TTF_Font *font, Uint16 character, PARAMETERS) {   \
    return render(font, &(Uint32){character}, ONE_CHARACTER, (struct look){QUALITY, COLORS}); \
  }                                                                                        \
  SDL_Surface *TTF_RenderGlyph32_##Quality(TTF_Font *font, Uint32 character, PARAMETERS) { \
    return render(font, &character, ONE_CHARACTER, (struct look){QUALITY, COLORS});        \
  }

#define PARAMETERS SDL_Color color
#define COLORS color
RENDER_FUNCTIONS(Solid, SOLID)
RENDER_FUNCTIONS(Blended, BLENDED)
#undef PARAMETERS
#undef COLORS

#define PARAMETERS SDL_Color color, SDL_Color background
#define COLORS color, background
RENDER_FUNCTIONS(Shaded, SHADED)
RENDER_FUNCTIONS(LCD, LCD)
