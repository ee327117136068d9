// Makes seeded random calls of SDL's graphics: random_drawing FIRST_SEED COUNT. Each seed is one case.
// The lines are as in scenes.c, except that a pixel is four bytes: its channels as stored, or its index.
// The cases keep to what SDL's software path supports.
#include <SDL.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

// The error allowed in a channel, in steps of the target's depth.
enum { EXACT = 0, ROUNDED = 1, FILTERED = 3, BLENDED = 3 };

#define F(name) SDL_PIXELFORMAT_##name
#define ANY(array) array[pick(0, SDL_arraysize(array) - 1)]

static const Uint32 direct_formats[] = {
    F(RGB332),   F(RGB444),   F(BGR444),   F(RGB555),   F(BGR555),   F(ARGB4444), F(RGBA4444), F(ABGR4444), F(BGRA4444),
    F(ARGB1555), F(RGBA5551), F(ABGR1555), F(BGRA5551), F(RGB565),   F(BGR565),   F(RGB24),    F(BGR24),    F(RGB888),
    F(RGBX8888), F(BGR888),   F(BGRX8888), F(ARGB8888), F(RGBA8888), F(ABGR8888), F(BGRA8888)};
static const Uint32 wide_formats[] = {F(RGB888), F(BGR888), F(ARGB8888), F(RGBA8888), F(ABGR8888), F(BGRA8888)};
static const SDL_BlendMode modes[] = {SDL_BLENDMODE_NONE, SDL_BLENDMODE_NONE, SDL_BLENDMODE_BLEND, SDL_BLENDMODE_BLEND,
                                      SDL_BLENDMODE_ADD,  SDL_BLENDMODE_MOD,  SDL_BLENDMODE_MUL};

static Uint64 state;
static char story[2048];

static int pick(int low, int high) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return low + (state >> 33) % (high - low + 1);
}

static int one_in(int n) { return pick(1, n) == 1; }

// note adds to the case's line, which must be the same on both sides.
static void note(const char *format, ...) {
  va_list args;
  va_start(args, format);
  size_t used = strlen(story);
  vsnprintf(story + used, sizeof story - used, format, args);
  va_end(args);
}

static void note_rect(const char *name, SDL_Rect r) { note(" %s=%d,%d,%d,%d", name, r.x, r.y, r.w, r.h); }
static void note_frect(const char *name, SDL_FRect r) { note(" %s=%g,%g,%g,%g", name, r.x, r.y, r.w, r.h); }
static const char *name_of(Uint32 format) { return SDL_GetPixelFormatName(format) + strlen("SDL_PIXELFORMAT_"); }

static void show(const SDL_Surface *s, int allowed) {
  const SDL_PixelFormat *f = s->format;
  printf("%s\t%d\t", story, allowed);
  for (int y = 0; y < s->h; y++) {
    for (int x = 0; x < s->w; x++) {
      Uint32 p = 0;
      memcpy(&p, (Uint8 *)s->pixels + y * s->pitch + x * f->BytesPerPixel, f->BytesPerPixel);
      Uint8 channels[4] = {f->Rmask ? (p & f->Rmask) >> f->Rshift : p, (p & f->Gmask) >> f->Gshift, (p & f->Bmask) >> f->Bshift,
                           (p & f->Amask) >> f->Ashift};
      for (int i = 0; i < 8; i++) putchar("0123456789abcdef"[channels[i / 2] >> (i % 2 ? 0 : 4) & 15]);
    }
  }
  puts("");
}

static SDL_Rect any_rect(int w, int h) { return (SDL_Rect){pick(-5, w - 1), pick(-5, h - 1), pick(1, w + 6), pick(1, h + 6)}; }

static SDL_Rect rect_in(const SDL_Surface *s) {
  int x = pick(0, s->w - 1), y = pick(0, s->h - 1);
  return (SDL_Rect){x, y, pick(1, s->w - x), pick(1, s->h - y)};
}

static SDL_Color any_color(void) {
  return (SDL_Color){pick(0, 255), pick(0, 255), pick(0, 255), one_in(2) ? pick(0, 255) : 255 * pick(0, 1)};
}

static Uint32 any_pixel(const SDL_Surface *s) {
  if (s->format->palette) return pick(0, s->format->palette->ncolors - 1);
  SDL_Color c = any_color();
  return SDL_MapRGBA(s->format, c.r, c.g, c.b, c.a);
}

// A palette is opaque, or has no alpha as in SDL 1, or has some of each. Its last colour repeats its first.
static void fill_palette(SDL_Palette *palette) {
  int kind = pick(0, 3);
  note(" palette=%d", kind);
  for (int i = 0; i < palette->ncolors; i++) {
    SDL_Color c = i == 255 ? palette->colors[0] : any_color();
    if (kind) c.a = kind == 1 ? 0 : 255;
    SDL_SetPaletteColors(palette, &c, i, 1);
  }
}

// noise has runs of equal pixels, among them its first, which makes a useful key.
static SDL_Surface *noise(Uint32 format, int w, int h) {
  SDL_Surface *s = SDL_CreateRGBSurfaceWithFormat(0, w, h, 0, format);
  note(" %s:%dx%d", name_of(format), w, h);
  if (s->format->palette) fill_palette(s->format->palette);
  if (s->format->BitsPerPixel < 8) {
    for (int i = 0; i < h * s->pitch; i++) ((Uint8 *)s->pixels)[i] = pick(0, 255);
    return s;
  }
  Uint32 first = s->format->palette && one_in(3) ? 255 : any_pixel(s), pixel = first;
  for (int i = 0; i < w * h; i++) {
    memcpy((Uint8 *)s->pixels + i / w * s->pitch + i % w * s->format->BytesPerPixel, &pixel, s->format->BytesPerPixel);
    if (one_in(2)) pixel = one_in(4) ? first : any_pixel(s);
  }
  return s;
}

// Some surfaces are wider or taller than the pieces that emterp draws in.
static SDL_Surface *any_noise(Uint32 format) {
  if (one_in(16)) return noise(format, pick(250, 300), 2);
  return one_in(16) ? noise(format, 7, pick(60, 90)) : noise(format, pick(1, 24), pick(1, 10));
}

static Uint32 any_format(void) { return one_in(5) ? F(INDEX8) : one_in(3) ? ANY(wide_formats) : ANY(direct_formats); }

static void maybe_key(SDL_Surface *s) {
  if (!one_in(3)) return;
  Uint32 key = 0;
  memcpy(&key, s->pixels, s->format->BytesPerPixel);
  note(" key=%x:%d", key, SDL_SetColorKey(s, SDL_TRUE, key));
}

static void maybe_clip(SDL_Surface *s) {
  if (!one_in(3)) return;
  SDL_Rect r = any_rect(s->w, s->h);
  note(" clipped=%d", SDL_SetClipRect(s, &r));
  note_rect("clip", s->clip_rect);
}

// dress sets a blend mode and a tint, and returns the error that they allow.
static int dress(SDL_Surface *s) {
  SDL_BlendMode mode = ANY(modes);
  SDL_Color tint = {255, 255, 255, 255};
  if (one_in(3)) tint = (SDL_Color){pick(0, 255), pick(0, 255), pick(0, 255), 255};
  if (one_in(3)) tint.a = pick(0, 254);
  if (s->format->palette) {
    mode = tint.a < 255 ? SDL_BLENDMODE_BLEND : SDL_BLENDMODE_NONE;
    tint.r = tint.g = tint.b = 255;
  }
  SDL_SetSurfaceBlendMode(s, mode);
  SDL_SetSurfaceColorMod(s, tint.r, tint.g, tint.b);
  SDL_SetSurfaceAlphaMod(s, tint.a);
  note(" mode=%d tint=%d,%d,%d,%d", mode, tint.r, tint.g, tint.b, tint.a);
  return mode == SDL_BLENDMODE_NONE ? EXACT : BLENDED;
}

// SDL has a table of its own for RGB565, which rounds differently from the rest of it.
static int allowing_for(const SDL_Surface *source, int allowed) { return source->format->format == F(RGB565) ? allowed + ROUNDED : allowed; }

// SDL loses its place in a row when it converts from these formats to RGB332.
static Uint32 any_target_format(const SDL_Surface *source) {
  Uint32 format = any_format();
  return format == F(RGB332) && source->format->Rmask == 0xff0000 ? F(RGB444) : format;
}

// Where a source without alpha is faded or multiplied, some of SDL's loops make the target opaque.
static int upsets_alpha(SDL_Surface *source) {
  Uint8 alpha;
  SDL_BlendMode mode;
  SDL_GetSurfaceAlphaMod(source, &alpha);
  SDL_GetSurfaceBlendMode(source, &mode);
  return !source->format->Amask && (alpha < 255 || mode == SDL_BLENDMODE_MUL);
}

static void make_opaque(SDL_Surface *s) {
  for (int i = 0; s->format->BytesPerPixel == 4 && i < s->w * s->h; i++) ((Uint32 *)s->pixels)[i] |= s->format->Amask;
}

static void blit_case(void) {
  SDL_Surface *source = any_noise(any_format()), *target = any_noise(one_in(4) ? source->format->format : any_target_format(source));
  if (source->format->palette && target->format->palette && one_in(2)) SDL_SetSurfacePalette(target, source->format->palette);
  int allowed = EXACT;
  if (target->format->palette) SDL_SetSurfaceBlendMode(source, SDL_BLENDMODE_NONE);
  else if (!source->format->palette || target->format->BytesPerPixel > 1) allowed = dress(source);
  if (upsets_alpha(source)) make_opaque(target);
  // SDL ignores the key between 24 bits and 8.
  if (source->format->BytesPerPixel != 3 || target->format->BytesPerPixel != 1) maybe_key(source);
  maybe_clip(target);
  SDL_Rect from = any_rect(source->w, source->h), to = any_rect(target->w, target->h);
  const SDL_Rect *part = one_in(2) ? &from : NULL;
  int scaled = !source->format->palette && !target->format->palette && one_in(3);
  note(" scaled=%d status=%d", scaled, scaled ? SDL_BlitScaled(source, part, target, &to) : SDL_BlitSurface(source, part, target, &to));
  note_rect("to", to);
  show(target, allowing_for(source, allowed));
  SDL_FreeSurface(source);
  SDL_FreeSurface(target);
}

static void convert_case(void) {
  SDL_Surface *source = any_noise(one_in(12) ? F(INDEX1MSB) : any_format()), *model = noise(any_target_format(source), 1, 1);
  if (source->format->BitsPerPixel >= 8) maybe_key(source);
  dress(source);
  maybe_clip(source);
  SDL_Surface *made = source->format->BitsPerPixel >= 8 && one_in(4) ? SDL_DuplicateSurface(source) : SDL_ConvertSurface(source, model->format, 0);
  Uint32 key = 0;
  SDL_BlendMode mode;
  Uint8 alpha;
  SDL_GetColorKey(made, &key);
  SDL_GetSurfaceBlendMode(made, &mode);
  SDL_GetSurfaceAlphaMod(made, &alpha);
  if (made->format->Rmask) key &= made->format->Rmask | made->format->Gmask | made->format->Bmask;
  if (source->format->format == F(RGB565)) key = 0;
  note(" made=%s pitch=%d keyed=%d:%x mode=%d alpha=%d", name_of(made->format->format), made->pitch, SDL_HasColorKey(made), key, mode, alpha);
  note_rect("clip", made->clip_rect);
  show(made, allowing_for(source, EXACT));
  SDL_FreeSurface(source);
  SDL_FreeSurface(model);
  SDL_FreeSurface(made);
}

static void pixels_case(void) {
  int way = pick(0, 2), status;
  SDL_Surface *in = any_noise(way == 0 ? F(INDEX4MSB) : way == 1 ? F(ARGB8888) : ANY(direct_formats));
  SDL_Surface *out = noise(way == 1 ? F(ARGB8888) : ANY(wide_formats), in->w, in->h);
  if (way == 0) status = SDL_LowerBlit(in, &in->clip_rect, out, &out->clip_rect);
  else status = (way == 1 ? SDL_PremultiplyAlpha : SDL_ConvertPixels)(in->w, in->h, in->format->format, in->pixels, in->pitch,
                                                                     out->format->format, out->pixels, out->pitch);
  note(" way=%d status=%d", way, status);
  show(out, allowing_for(in, EXACT));
  SDL_FreeSurface(in);
  SDL_FreeSurface(out);
}

static void fill_case(void) {
  SDL_Surface *s = any_noise(any_format());
  maybe_clip(s);
  SDL_Rect rects[] = {any_rect(s->w, s->h), any_rect(s->w, s->h)};
  note(" status=%d", SDL_FillRects(s, rects, 2, any_pixel(s)));
  SDL_Color c = any_color();
  SDL_GetRGBA(SDL_MapRGBA(s->format, c.r, c.g, c.b, c.a), s->format, &c.r, &c.g, &c.b, &c.a);
  note(" color=%d,%d,%d,%d", c.r, c.g, c.b, c.a);
  show(s, EXACT);
  SDL_FreeSurface(s);
}

static void stretch_case(void) {
  int linear = one_in(2);
  Uint32 format = linear ? ANY(wide_formats) : any_format();
  SDL_Surface *source = any_noise(format), *target = any_noise(format);
  SDL_Rect from = rect_in(source), to = one_in(8) ? any_rect(target->w, target->h) : rect_in(target);
  if (from.w == 1) linear = 0; // SDL would read the pixel beside it
  note_rect("from", from);
  note_rect("to", to);
  note(" linear=%d status=%d", linear, (linear ? SDL_SoftStretchLinear : SDL_SoftStretch)(source, &from, target, &to));
  show(target, linear ? FILTERED : EXACT);
  SDL_FreeSurface(source);
  SDL_FreeSurface(target);
}

static void format_case(void) {
  int bits;
  Uint32 format = any_format(), r, g, b, a;
  SDL_PixelFormatEnumToMasks(format, &bits, &r, &g, &b, &a);
  note(" %s %d %x %x %x %x alpha=%d indexed=%d", name_of(format), bits, r, g, b, a, SDL_ISPIXELFORMAT_ALPHA(format), SDL_ISPIXELFORMAT_INDEXED(format));
  static const int depths[] = {1, 4, 7, 8, 12, 15, 16, 24, 32};
  for (size_t i = 0; i < SDL_arraysize(depths); i++) note(" %s", name_of(SDL_MasksToPixelFormatEnum(depths[i], r, g, b, one_in(4) ? 0 : a)));
  int f = pick(1, 6), h = pick(1, 6);
  note(" composed=%x", SDL_ComposeCustomBlendMode(f, h, SDL_BLENDOPERATION_ADD, pick(1, 2), one_in(2) ? h : 2, pick(1, 2)));
  Uint16 ramp[256];
  SDL_CalculateGammaRamp(pick(0, 12) / 4.0f, ramp);
  note(" gamma=%d", ramp[pick(0, 255)]);
  puts(story);
}

static SDL_FRect quarters(SDL_Rect r) { return (SDL_FRect){r.x / 4.0f, r.y / 4.0f, r.w / 4.0f, r.h / 4.0f}; }

static void rect_case(void) {
  SDL_Rect a = any_rect(20, 20), b = any_rect(20, 20), r = {0};
  if (one_in(6)) a.w = pick(-2, 0);
  if (one_in(6)) b.h = pick(-2, 0);
  SDL_FRect fa = quarters(a), fb = quarters(b), fr = {0};
  note(" meet=%d,%d,%d,%d", SDL_HasIntersection(&a, &b), SDL_IntersectRect(&a, &b, &r), SDL_HasIntersectionF(&fa, &fb), SDL_IntersectFRect(&fa, &fb, &fr));
  note_rect("both", r);
  note_frect("both", fr);
  SDL_UnionRect(&a, &b, &r);
  SDL_UnionFRect(&fa, &fb, &fr);
  note_rect("either", r);
  note_frect("either", fr);
  SDL_Point p[4];
  SDL_FPoint fp[4];
  for (int i = 0; i < 4; i++) {
    p[i] = (SDL_Point){pick(-15, 40), pick(-15, 40)};
    fp[i] = (SDL_FPoint){p[i].x / 4.0f, p[i].y / 4.0f};
  }
  note(" enclosed=%d,%d", SDL_EnclosePoints(p, 4, one_in(2) ? &a : NULL, &r), SDL_EncloseFPoints(fp, 4, one_in(2) ? &fa : NULL, &fr));
  note_rect("around", r);
  note_frect("around", fr);
  note(" crosses=%d", SDL_IntersectRectAndLine(&a, &p[0].x, &p[0].y, &p[1].x, &p[1].y));
  note(",%d", SDL_IntersectFRectAndLine(&fa, &fp[0].x, &fp[0].y, &fp[1].x, &fp[1].y));
  note(" %d,%d,%d,%d %g,%g,%g,%g", p[0].x, p[0].y, p[1].x, p[1].y, fp[0].x, fp[0].y, fp[1].x, fp[1].y);
  puts(story);
}

enum { W = 28, H = 18 };
enum scaling { UNSCALED, IN_QUARTERS, ANY_SCALE };

static SDL_Surface *canvas;

static void any_view(SDL_Renderer *r, enum scaling scaling) {
  if (scaling == ANY_SCALE && one_in(3)) {
    SDL_RenderSetIntegerScale(r, one_in(3));
    SDL_RenderSetLogicalSize(r, pick(4, 30), pick(4, 30));
  } else if (scaling != UNSCALED && one_in(2)) {
    SDL_RenderSetScale(r, pick(2, 12) / 4.0f, pick(2, 12) / 4.0f);
  }
  SDL_Rect rect = any_rect(W / 2, H / 2);
  if (one_in(3)) SDL_RenderSetViewport(r, &rect);
  rect = any_rect(W / 2, H / 2);
  if (one_in(3)) SDL_RenderSetClipRect(r, &rect);

  SDL_RenderGetViewport(r, &rect);
  note_rect("viewport", rect);
  SDL_RenderGetClipRect(r, &rect);
  note_rect("clip", rect);
  float x, y;
  SDL_RenderGetScale(r, &x, &y);
  note(" scale=%g,%g", x, y);
}

static void window_case(void) {
  SDL_Window *window = SDL_CreateWindow("", 0, 0, pick(10, 60), pick(10, 60), 0);
  SDL_Renderer *r = SDL_CreateRenderer(window, -1, SDL_RENDERER_SOFTWARE);
  any_view(r, ANY_SCALE);
  SDL_FPoint logical;
  SDL_Point pixel;
  SDL_RenderWindowToLogical(r, 11, 7, &logical.x, &logical.y);
  SDL_RenderLogicalToWindow(r, 3.5f, 2, &pixel.x, &pixel.y);
  note(" logical=%g,%g window=%d,%d integer=%d", logical.x, logical.y, pixel.x, pixel.y, SDL_RenderGetIntegerScale(r));
  puts(story);
  SDL_DestroyRenderer(r);
  SDL_DestroyWindow(window);
}

static int any_pen(SDL_Renderer *r) {
  SDL_Color c = any_color();
  SDL_BlendMode mode = ANY(modes);
  SDL_SetRenderDrawColor(r, c.r, c.g, c.b, c.a);
  SDL_SetRenderDrawBlendMode(r, mode);
  note(" mode=%d", mode);
  return mode == SDL_BLENDMODE_NONE ? EXACT : BLENDED;
}

static int draw_shape(SDL_Renderer *r) {
  int allowed = any_pen(r), shape = pick(0, 6), count = pick(2, 5);
  // At other scales, the rounding of floats can move the end of a line or of the viewport in SDL by a pixel.
  int whole = shape == 0 && one_in(4);
  any_view(r, whole ? UNSCALED : shape < 4 ? ANY_SCALE : IN_QUARTERS);
  SDL_Rect rect = any_rect(W / 2, H / 2);
  if (shape == 4 && rect.h == 1) rect.h++; // SDL would blend a corner once more
  SDL_FRect frect = quarters(any_rect(2 * W, 2 * H));
  SDL_Point points[5];
  note(" shape=%d", shape);
  for (int i = 0; i < count; i++) {
    points[i] = (SDL_Point){pick(-4, W), pick(-4, H)};
    if (i && one_in(3)) points[i].y = points[i - 1].y;
    else if (i && one_in(3)) points[i].x = points[i - 1].x;
    if (i > 1 && i == count - 1 && one_in(2)) points[i] = points[0];
    // SDL treats a line of no length in several ways, some of which draw nothing.
    if (i && points[i].x == points[i - 1].x && points[i].y == points[i - 1].y) points[i].x++;
    note(" %d,%d", points[i].x, points[i].y);
  }
  note_rect("rect", rect);
  note_frect("frect", frect);
  switch (shape) {
  case 0: SDL_RenderFillRect(r, whole ? NULL : &rect); break;
  case 1: SDL_RenderFillRectF(r, &frect); break;
  case 2: SDL_RenderClear(r); break;
  case 3: SDL_RenderDrawPoints(r, points, count); break;
  case 4: SDL_RenderDrawRect(r, &rect); break;
  default: SDL_RenderDrawLines(r, points, count);
  }
  return allowed;
}

// Scaled copies get no viewport or clip, which make SDL's software renderer round the source.
static int draw_texture(SDL_Renderer *r) {
  int kind = pick(0, 3);
  SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, kind == 2 ? "linear" : "0");
  SDL_Surface *s = noise(kind == 2 ? ANY(wide_formats) : any_format(), pick(2, 12), pick(2, 9));
  maybe_key(s);
  int allowed = allowing_for(s, dress(s));
  if (upsets_alpha(s)) make_opaque(canvas);
  SDL_Texture *texture = SDL_CreateTextureFromSurface(r, s);
  Uint32 format;
  SDL_BlendMode mode;
  SDL_QueryTexture(texture, &format, NULL, NULL, NULL);
  SDL_GetTextureBlendMode(texture, &mode);
  note(" copy=%d texture=%s mode=%d", kind, name_of(format), mode);
  if (mode != SDL_BLENDMODE_NONE) allowed = SDL_max(allowed, BLENDED);
  SDL_Rect from = kind == 2 ? (SDL_Rect){0, 0, s->w, s->h} : rect_in(s), to = any_rect(W, H);
  if (kind == 0 || kind == 3) {
    any_view(r, UNSCALED);
    to = (SDL_Rect){to.x, to.y, from.w, from.h};
  }
  if (kind == 3) SDL_RenderCopyEx(r, texture, &from, &to, 0, NULL, pick(0, 3));
  else SDL_RenderCopy(r, texture, &from, &to);
  SDL_FreeSurface(s);
  return kind == 2 ? allowed + FILTERED : allowed;
}

static int draw_triangle(SDL_Renderer *r) {
  any_view(r, ANY_SCALE);
  int allowed = any_pen(r), flat = one_in(2);
  SDL_Vertex v[3];
  for (int i = 0; i < 3; i++) v[i] = (SDL_Vertex){{pick(-16, 4 * W) / 4.0f, pick(-16, 4 * H) / 4.0f}, i && flat ? v[0].color : any_color()};
  note(" triangle=%d", SDL_RenderGeometry(r, NULL, v, 3, one_in(2) ? NULL : (int[]){2, 1, one_in(8) ? 3 : 0}, 3));
  return flat ? allowed : allowed + ROUNDED;
}

// SDL draws a rectangle of two triangles as a copy. Its other textured triangles lose a row and a column of the texture.
static int draw_quad(SDL_Renderer *r) {
  SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "nearest");
  SDL_Surface *s = noise(ANY(wide_formats), 8, 4);
  SDL_Texture *texture = SDL_CreateTextureFromSurface(r, s);
  SDL_FreeSurface(s);
  int x = pick(-4, W), y = pick(-4, H), zoom = pick(1, 3);
  SDL_Color color = any_color();
  SDL_Vertex v[4];
  for (int i = 0; i < 4; i++) v[i] = (SDL_Vertex){{x + i % 2 * 8 * zoom, y + i / 2 * 4 * zoom}, color, {i % 2, i / 2}};
  note(" quad=%d", SDL_RenderGeometry(r, texture, v, 4, (int[]){0, 1, 3, 0, 3, 2}, 6));
  return BLENDED;
}

// The colours are mild, because SDL's own sums overflow for those that RGB cannot hold.
static int draw_video(SDL_Renderer *r) {
  static const Uint32 formats[] = {F(YV12), F(IYUV), F(NV12), F(NV21), F(YUY2), F(UYVY), F(YVYU)};
  Uint32 format = ANY(formats);
  int w = 2 * pick(1, 8), h = 2 * pick(1, 5), way = pick(0, 2), pitch = w * SDL_BYTESPERPIXEL(format);
  SDL_SetYUVConversionMode(pick(0, 3));
  SDL_Texture *texture = SDL_CreateTexture(r, format, SDL_TEXTUREACCESS_STREAMING, w, h);
  Uint8 data[16 * 10 * 2];
  for (size_t i = 0; i < sizeof data; i++) data[i] = pick(64, 192);
  note(" video=%s:%dx%d way=%d standard=%d", name_of(format), w, h, way, SDL_GetYUVConversionModeForResolution(w, h));
  void *pixels;
  if (way != 1) SDL_UpdateTexture(texture, NULL, data, pitch);
  if (way == 1) {
    SDL_LockTexture(texture, NULL, &pixels, &pitch);
    memcpy(pixels, data, pitch == w ? w * h * 3 / 2 : pitch * h);
    SDL_UnlockTexture(texture);
  } else if (way == 2) {
    note(" status=%d", SDL_UpdateYUVTexture(texture, NULL, data, w, data + 200, w / 2, data + 260, w / 2));
    note(",%d", SDL_UpdateNVTexture(texture, NULL, data, w, data + 200, w));
  }
  SDL_RenderCopy(r, texture, NULL, &(SDL_Rect){1, 2, w, h});
  return FILTERED;
}

static int draw_locked(SDL_Renderer *r) {
  SDL_Texture *texture = SDL_CreateTexture(r, ANY(wide_formats), SDL_TEXTUREACCESS_STREAMING, W, H);
  SDL_Rect part = rect_in(canvas);
  SDL_Surface *lent;
  SDL_LockTextureToSurface(texture, &part, &lent);
  note(" locked=%dx%d", lent->w, lent->h);
  SDL_FillRect(lent, NULL, any_pixel(lent));
  SDL_UnlockTexture(texture);
  SDL_RenderCopy(r, texture, NULL, NULL);
  return EXACT;
}

static void render_case(void) {
  static int (*const drawings[])(SDL_Renderer *) = {draw_shape,    draw_shape, draw_shape, draw_texture, draw_texture,
                                                    draw_triangle, draw_quad,  draw_video, draw_locked};
  int (*draw)(SDL_Renderer *) = ANY(drawings);
  canvas = noise(ANY(wide_formats), W, H);
  SDL_Renderer *r = SDL_CreateSoftwareRenderer(canvas);
  SDL_Texture *target = NULL;
  if (one_in(4)) {
    note(" target");
    make_opaque(canvas);
    target = SDL_CreateTexture(r, canvas->format->format, SDL_TEXTUREACCESS_TARGET, W, H);
    SDL_UpdateTexture(target, NULL, canvas->pixels, canvas->pitch);
    SDL_RenderSetScale(r, 2, 2);
    SDL_SetRenderTarget(r, target);
  }
  int allowed = draw(r);
  if (target) {
    SDL_RenderSetLogicalSize(r, 0, 0);
    SDL_RenderReadPixels(r, NULL, canvas->format->format, canvas->pixels, canvas->pitch);
  }
  SDL_RenderFlush(r);
  show(canvas, allowed);
  SDL_DestroyRenderer(r);
  SDL_FreeSurface(canvas);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } kinds[] = {{"blit", blit_case},       {"blit", blit_case},     {"blit", blit_case},     {"convert", convert_case},
               {"fill", fill_case},       {"format", format_case}, {"rect", rect_case},     {"stretch", stretch_case},
               {"convert", convert_case}, {"render", render_case}, {"render", render_case}, {"render", render_case},
               {"window", window_case},   {"pixels", pixels_case}};
  SDL_Init(SDL_INIT_VIDEO);
  int first = atoi(argv[1]), count = atoi(argv[2]);
  for (int seed = first; seed < first + count; seed++) {
    state = seed * 0x9e3779b97f4a7c15u;
    snprintf(story, sizeof story, "seed %d: %s", seed, kinds[seed % SDL_arraysize(kinds)].name);
    kinds[seed % SDL_arraysize(kinds)].run();
  }
}
