// Triangles, with a colour and a place in a texture at each corner.
#include "render.h"
#include "span.h"

// Corners are whole pixels, as in SDL's software renderer, and near enough that no product overflows.
enum { FARTHEST = 1 << 28 };

struct corner {
  Sint64 x, y;
  SDL_Color color;
  SDL_FPoint uv;
};

// edge is positive on the triangle's side, in units of half a pixel so that a pixel's middle is whole.
struct edge {
  Sint64 origin, per_x, per_y;
  int least; // 0 if it owns the pixels that lie on it, else 1
};

static struct edge edge_of(const struct corner *a, const struct corner *b) {
  Sint64 dx = b->x - a->x, dy = b->y - a->y;
  bool top_or_left = dy < 0 || (dy == 0 && dx > 0);
  return (struct edge){dx * (1 - 2 * a->y) - dy * (1 - 2 * a->x), -2 * dy, 2 * dx, !top_or_left};
}

static Sint64 floor_quotient(Sint64 a, Sint64 b) { return a / b - (a % b < 0); }

// narrow cuts the columns first..last of a row to those inside the edge.
static void narrow(struct edge e, int y, Sint64 *first, Sint64 *last) {
  Sint64 margin = e.origin + y * e.per_y - e.least;
  if (e.per_x > 0) *first = SDL_max(*first, -floor_quotient(margin, e.per_x));
  else if (e.per_x < 0) *last = SDL_min(*last, floor_quotient(margin, -e.per_x));
  else if (margin < 0) *last = -1;
}

typedef float Floats __attribute__((vector_size(16)));

SIMD INLINE Floats floats_of(SDL_Color c) { return (Floats){c.b, c.g, c.r, c.a}; }

SIMD INLINE Uint32 color_of(Floats channels) {
  v128_t whole = wasm_i32x4_trunc_sat_f32x4((v128_t)(channels + 0.001f));
  whole = wasm_i16x8_narrow_i32x4(whole, whole);
  return wasm_i32x4_extract_lane(wasm_u8x16_narrow_i16x8(whole, whole), 0);
}

INLINE Uint32 texel(const SDL_Texture *texture, float u, float v) {
  const SDL_Surface *s = texture->surface;
  if (texture->scale_mode != SDL_ScaleModeNearest) return sample_linear(s, bounds(s), u * s->w, v * s->h);
  int x = SDL_clamp((int)(u * s->w), 0, s->w - 1), y = SDL_clamp((int)(v * s->h), 0, s->h - 1);
  return unpack(s->format, load_pixel(pixel_at(s, x, y), s->format->BytesPerPixel));
}

SIMD static void draw_triangle(SDL_Surface *target, struct brush *brush, const SDL_Texture *texture, const struct corner corners[3]) {
  const struct corner *a = corners, *b = corners + 1, *c = corners + 2;
  Sint64 area = 2 * ((b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x));
  if (!area) return;
  if (area < 0) {
    b = corners + 2;
    c = corners + 1;
  }
  // Each edge, as a share of the area, is the weight of the corner that faces it.
  struct edge edges[3] = {edge_of(b, c), edge_of(c, a), edge_of(a, b)};
  double share = 1.0 / llabs(area);
  float step_b = edges[1].per_x * share, step_c = edges[2].per_x * share;
  Floats base = floats_of(a->color), to_b = floats_of(b->color) - base, to_c = floats_of(c->color) - base;

  SDL_Rect clip = target->clip_rect;
  int top = SDL_max(clip.y, SDL_min(a->y, SDL_min(b->y, c->y)));
  int bottom = SDL_min(clip.y + clip.h, SDL_max(a->y, SDL_max(b->y, c->y)));
  for (int y = top; y < bottom; y++) {
    Sint64 first = clip.x, last = clip.x + clip.w - 1;
    for (int i = 0; i < 3; i++) narrow(edges[i], y, &first, &last);
    for (Sint64 x = first; x <= last; x += SPAN) {
      int count = SDL_min(last + 1 - x, SPAN);
      float start_b = (edges[1].origin + y * edges[1].per_y + x * edges[1].per_x) * share;
      float start_c = (edges[2].origin + y * edges[2].per_y + x * edges[2].per_x) * share;
      Uint32 colors[SPAN], texels[SPAN];
      for (int i = 0; i < count; i++) {
        float of_b = start_b + i * step_b, of_c = start_c + i * step_c;
        colors[i] = color_of(base + of_b * to_b + of_c * to_c);
        if (texture)
          texels[i] = texel(texture, a->uv.x + of_b * (b->uv.x - a->uv.x) + of_c * (c->uv.x - a->uv.x),
                            a->uv.y + of_b * (b->uv.y - a->uv.y) + of_c * (c->uv.y - a->uv.y));
      }
      for (int i = 0; texture && i < count; i += 4) *(Quad *)(colors + i) = times(*(Quad *)(colors + i), *(Quad *)(texels + i));
      draw_span(brush, colors, pixel_at(target, x, y), count);
    }
  }
}

static Uint32 index_at(const void *indices, int size, int i) { return indices ? load_pixel((const Uint8 *)indices + i * size, size) : i; }
static const void *element(const void *first, int stride, int i) { return (const Uint8 *)first + (Sint64)i * stride; }

static Sint64 in_pixels(float at, float scale, double port) {
  Sint64 pixel = (Sint64)coordinate(at * scale) + coordinate(floor(port));
  return SDL_clamp(pixel, -FARTHEST, FARTHEST);
}

int SDL_RenderGeometryRaw(SDL_Renderer *renderer, SDL_Texture *texture, const float *xy, int xy_stride, const SDL_Color *color,
                          int color_stride, const float *uv, int uv_stride, int vertex_count, const void *indices, int index_count,
                          int index_size) {
  REQUIRE_RENDERER(-1);
  if (texture && texture->renderer != renderer) return SDL_SetError("Texture was not created with this renderer");
  REQUIRE(xy && color && (uv || !texture), -1);
  int count = indices ? index_count : vertex_count;
  if (count % 3) return SDL_SetError("Triangles need a multiple of three vertices");
  if (indices && index_size != 1 && index_size != 2 && index_size != 4) return SDL_InvalidParamError("index_size");
  if (vertex_count < 3) return 0;
  for (int i = 0; texture && i < vertex_count; i++) {
    const float *at = element(uv, uv_stride, i);
    if (!(at[0] >= 0 && at[0] <= 1 && at[1] >= 0 && at[1] <= 1)) return SDL_SetError("Vertex %d lies outside the texture", i);
  }
  for (int i = 0; i < count; i++)
    if (index_at(indices, index_size, i) >= (Uint32)vertex_count) return SDL_SetError("Index %d names no vertex", i);

  SDL_Surface target = canvas(renderer);
  const struct view *view = &renderer->view;
  struct brush brush;
  load_color_brush(&brush, texture ? texture->surface->blend_ : renderer->blend, 0xffffffff, &target);
  struct corner corners[3] = {0};
  for (int i = 0; i < count; i++) {
    int vertex = index_at(indices, index_size, i);
    const float *at = element(xy, xy_stride, vertex);
    struct corner *corner = corners + i % 3;
    corner->x = in_pixels(at[0], view->scale.x, view->port.x);
    corner->y = in_pixels(at[1], view->scale.y, view->port.y);
    corner->color = *(const SDL_Color *)element(color, color_stride, vertex);
    if (texture) corner->uv = *(const SDL_FPoint *)element(uv, uv_stride, vertex);
    if (i % 3 == 2) draw_triangle(&target, &brush, texture, corners);
  }
  return 0;
}

int SDL_RenderGeometry(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Vertex *vertices, int vertex_count, const int *indices,
                       int index_count) {
  REQUIRE(vertices, -1);
  int stride = sizeof *vertices;
  return SDL_RenderGeometryRaw(renderer, texture, &vertices->position.x, stride, &vertices->color, stride, &vertices->tex_coord.x, stride,
                               vertex_count, indices, index_count, sizeof *indices);
}
