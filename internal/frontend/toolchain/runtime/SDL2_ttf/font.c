// Starting the library, opening fonts, and their settings.
#include "font.h"

enum { POINTS_PER_INCH = 72 };

static int initialized;

const SDL_version *TTF_Linked_Version(void) {
  static const SDL_version version = {SDL_TTF_MAJOR_VERSION, SDL_TTF_MINOR_VERSION, SDL_TTF_PATCHLEVEL};
  return &version;
}

void TTF_GetFreeTypeVersion(int *major, int *minor, int *patch) {
  PUT(major, 0);
  PUT(minor, 0);
  PUT(patch, 0);
}

void TTF_GetHarfBuzzVersion(int *major, int *minor, int *patch) { TTF_GetFreeTypeVersion(major, minor, patch); }

int TTF_Init(void) {
  initialized++;
  return 0;
}

int TTF_WasInit(void) { return initialized; }

void TTF_Quit(void) {
  if (initialized > 0) initialized--;
}

bool check_font(const TTF_Font *font) {
  if (!initialized) SDL_SetError("Library not initialized");
  else if (!font) SDL_SetError("Passed a NULL pointer");
  return initialized && font;
}

static void update_metrics(TTF_Font *font) {
  const struct face *face = font->face;
  Sint64 scale = font->y_scale;
  font->ascent = round_up(to_fine(face->ascender, scale));
  font->descent = round_up(to_fine(face->descender, scale));
  font->height = round_up(to_fine(face->ascender - face->descender, scale));
  font->line_skip = round_up(to_fine(face->ascender - face->descender + face->line_gap, scale));
  font->bold_width = round_nearest(to_fine(face->units_per_em, scale)) / 10;

  font->line_thickness = SDL_max(round_down(to_fine(face->underline_thickness, scale)), 1) + 2 * font->outline;
  font->underline_row = SDL_max(font->ascent - round_down(to_fine(face->underline_position, scale)) - 1 - font->outline, 0);
  font->strikethrough_row = SDL_max(font->height / 2 - font->outline, 0);
  if (font->style & TTF_STYLE_UNDERLINE) font->height = SDL_max(font->height, font->underline_row + font->line_thickness);
  if (font->style & TTF_STYLE_STRIKETHROUGH) font->height = SDL_max(font->height, font->strikethrough_row + font->line_thickness);
}

// scale_for returns 0 for a size that is too large.
static Sint64 scale_for(const struct face *face, int points, unsigned dpi) {
  if (points > UINT16_MAX || dpi > UINT16_MAX) return 0;
  Sint64 fine_em = ((Sint64)SDL_max(points, 1) * 64 * dpi + POINTS_PER_INCH / 2) / POINTS_PER_INCH;
  if (fine_em > 64 * MAX_PIXELS_PER_EM) return 0;
  return ((fine_em << 16) + face->units_per_em / 2) / face->units_per_em;
}

int TTF_SetFontSizeDPI(TTF_Font *font, int points, unsigned x_dpi, unsigned y_dpi) {
  if (!check_font(font)) return -1;
  if (x_dpi == 0) x_dpi = y_dpi ? y_dpi : POINTS_PER_INCH;
  if (y_dpi == 0) y_dpi = x_dpi;
  Sint64 x_scale = scale_for(font->face, points, x_dpi), y_scale = scale_for(font->face, points, y_dpi);
  if (x_scale == 0 || y_scale == 0) return SDL_SetError("Couldn't set font size");
  if (x_scale != font->x_scale || y_scale != font->y_scale) forget_glyphs(font);
  font->x_scale = x_scale;
  font->y_scale = y_scale;
  update_metrics(font);
  return 0;
}

int TTF_SetFontSize(TTF_Font *font, int points) { return TTF_SetFontSizeDPI(font, points, 0, 0); }

void TTF_CloseFont(TTF_Font *font) {
  if (!font) return;
  forget_glyphs(font);
  if (font->face) close_face(font->face);
  if (font->stream) SDL_RWclose(font->stream);
  free(font);
}

TTF_Font *TTF_OpenFontIndexDPIRW(SDL_RWops *stream, int close, int points, long index, unsigned x_dpi, unsigned y_dpi) {
  if (!stream) {
    SDL_SetError(initialized ? "Passed a NULL font source" : "Library not initialized");
    return NULL;
  }
  TTF_Font *font = calloc(1, sizeof *font);
  if (!font) {
    SDL_OutOfMemory();
    if (close) SDL_RWclose(stream);
    return NULL;
  }
  font->stream = close ? stream : NULL;
  font->kerning = 1;
  if (check_font(font)) font->face = open_face(stream, index);
  if (font->face && TTF_SetFontSizeDPI(font, points, x_dpi, y_dpi) == 0) return font;
  TTF_CloseFont(font);
  return NULL;
}

// The file is closed at once, so that it takes no descriptor and no snapshot depends on it.
TTF_Font *TTF_OpenFontIndexDPI(const char *path, int points, long index, unsigned x_dpi, unsigned y_dpi) {
  SDL_RWops *stream = SDL_RWFromFile(path, "rb");
  if (!stream) return NULL;
  TTF_Font *font = TTF_OpenFontIndexDPIRW(stream, 0, points, index, x_dpi, y_dpi);
  SDL_RWclose(stream);
  return font;
}

TTF_Font *TTF_OpenFont(const char *path, int points) { return TTF_OpenFontIndexDPI(path, points, 0, 0, 0); }
TTF_Font *TTF_OpenFontIndex(const char *path, int points, long index) { return TTF_OpenFontIndexDPI(path, points, index, 0, 0); }
TTF_Font *TTF_OpenFontRW(SDL_RWops *stream, int close, int points) { return TTF_OpenFontIndexDPIRW(stream, close, points, 0, 0, 0); }

TTF_Font *TTF_OpenFontDPI(const char *path, int points, unsigned x_dpi, unsigned y_dpi) {
  return TTF_OpenFontIndexDPI(path, points, 0, x_dpi, y_dpi);
}

TTF_Font *TTF_OpenFontIndexRW(SDL_RWops *stream, int close, int points, long index) {
  return TTF_OpenFontIndexDPIRW(stream, close, points, index, 0, 0);
}

TTF_Font *TTF_OpenFontDPIRW(SDL_RWops *stream, int close, int points, unsigned x_dpi, unsigned y_dpi) {
  return TTF_OpenFontIndexDPIRW(stream, close, points, 0, x_dpi, y_dpi);
}

void TTF_SetFontStyle(TTF_Font *font, int style) {
  if (!check_font(font)) return;
  font->style = style & ~font->face->style;
  update_metrics(font);
}

void TTF_SetFontOutline(TTF_Font *font, int outline) {
  if (!check_font(font)) return;
  font->outline = SDL_max(0, SDL_min(outline, MAX_OUTLINE));
  update_metrics(font);
}

void TTF_SetFontHinting(TTF_Font *font, int hinting) {
  if (!check_font(font)) return;
  if (hinting < 0 || hinting > TTF_HINTING_LIGHT_SUBPIXEL) hinting = TTF_HINTING_NORMAL;
  if (hinting != font->hinting) forget_glyphs(font);
  font->hinting = hinting;
}

void TTF_SetFontKerning(TTF_Font *font, int allowed) {
  if (check_font(font)) font->kerning = allowed;
}

void TTF_SetFontWrappedAlign(TTF_Font *font, int align) {
  if (!check_font(font)) return;
  font->align = align == TTF_WRAPPED_ALIGN_CENTER || align == TTF_WRAPPED_ALIGN_RIGHT ? align : TTF_WRAPPED_ALIGN_LEFT;
}

int TTF_GetFontStyle(const TTF_Font *font) { return check_font(font) ? font->style | font->face->style : -1; }
int TTF_GetFontOutline(const TTF_Font *font) { return check_font(font) ? font->outline : -1; }
int TTF_GetFontHinting(const TTF_Font *font) { return check_font(font) ? font->hinting : -1; }
int TTF_GetFontKerning(const TTF_Font *font) { return check_font(font) ? font->kerning : -1; }
int TTF_GetFontWrappedAlign(const TTF_Font *font) { return check_font(font) ? font->align : -1; }

int TTF_FontHeight(const TTF_Font *font) { return font->height; }
int TTF_FontAscent(const TTF_Font *font) { return font->ascent + 2 * font->outline; }
int TTF_FontDescent(const TTF_Font *font) { return font->descent; }
int TTF_FontLineSkip(const TTF_Font *font) { return font->line_skip; }
long TTF_FontFaces(const TTF_Font *font) { return font->face->faces_in_file; }
int TTF_FontFaceIsFixedWidth(const TTF_Font *font) { return font->face->fixed_width; }
const char *TTF_FontFaceFamilyName(const TTF_Font *font) { return font->face->family_name; }
const char *TTF_FontFaceStyleName(const TTF_Font *font) { return font->face->style_name; }

static int no_shaping(void) { return SDL_SetError("Text is not shaped, and runs only from left to right"); }

int TTF_SetDirection(int direction) { return no_shaping(); }
int TTF_SetScript(int script) { return no_shaping(); }
int TTF_SetFontDirection(TTF_Font *font, TTF_Direction direction) { return direction == TTF_DIRECTION_LTR ? 0 : no_shaping(); }
int TTF_SetFontScriptName(TTF_Font *font, const char *script) { return no_shaping(); }
int TTF_SetFontSDF(TTF_Font *font, SDL_bool enable) { return enable ? SDL_SetError("SDL_ttf compiled without SDF support") : 0; }
SDL_bool TTF_GetFontSDF(const TTF_Font *font) { return SDL_FALSE; }
