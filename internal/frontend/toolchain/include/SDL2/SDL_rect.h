/* Points and rectangles. */
#ifndef SDL_rect_h_
#define SDL_rect_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

typedef struct SDL_Point { int x, y; } SDL_Point;
typedef struct SDL_FPoint { float x, y; } SDL_FPoint;
typedef struct SDL_Rect { int x, y, w, h; } SDL_Rect;
typedef struct SDL_FRect { float x, y, w, h; } SDL_FRect;

SDL_FORCE_INLINE SDL_bool SDL_PointInRect(const SDL_Point *p, const SDL_Rect *r) {
  return (SDL_bool)(p->x >= r->x && p->y >= r->y && p->x < (Sint64)r->x + r->w && p->y < (Sint64)r->y + r->h);
}
SDL_FORCE_INLINE SDL_bool SDL_RectEmpty(const SDL_Rect *r) { return (SDL_bool)(!r || r->w <= 0 || r->h <= 0); }
SDL_FORCE_INLINE SDL_bool SDL_RectEquals(const SDL_Rect *a, const SDL_Rect *b) {
  return (SDL_bool)(a && b && !memcmp(a, b, sizeof *a));
}
SDL_FORCE_INLINE SDL_bool SDL_PointInFRect(const SDL_FPoint *p, const SDL_FRect *r) {
  return (SDL_bool)(p->x >= r->x && p->y >= r->y && p->x < r->x + r->w && p->y < r->y + r->h);
}
SDL_FORCE_INLINE SDL_bool SDL_FRectEmpty(const SDL_FRect *r) { return (SDL_bool)(!r || r->w <= 0 || r->h <= 0); }
SDL_FORCE_INLINE SDL_bool SDL_FRectEqualsEpsilon(const SDL_FRect *a, const SDL_FRect *b, float epsilon) {
  return (SDL_bool)(a && b && __builtin_fabsf(a->x - b->x) <= epsilon && __builtin_fabsf(a->y - b->y) <= epsilon &&
                    __builtin_fabsf(a->w - b->w) <= epsilon && __builtin_fabsf(a->h - b->h) <= epsilon);
}
SDL_FORCE_INLINE SDL_bool SDL_FRectEquals(const SDL_FRect *a, const SDL_FRect *b) { return SDL_FRectEqualsEpsilon(a, b, __FLT_EPSILON__); }

SDL_bool SDL_HasIntersection(const SDL_Rect *a, const SDL_Rect *b);
SDL_bool SDL_IntersectRect(const SDL_Rect *a, const SDL_Rect *b, SDL_Rect *result);
void SDL_UnionRect(const SDL_Rect *a, const SDL_Rect *b, SDL_Rect *result);
SDL_bool SDL_EnclosePoints(const SDL_Point *points, int count, const SDL_Rect *clip, SDL_Rect *result);
SDL_bool SDL_IntersectRectAndLine(const SDL_Rect *rect, int *x1, int *y1, int *x2, int *y2);
SDL_bool SDL_HasIntersectionF(const SDL_FRect *a, const SDL_FRect *b);
SDL_bool SDL_IntersectFRect(const SDL_FRect *a, const SDL_FRect *b, SDL_FRect *result);
void SDL_UnionFRect(const SDL_FRect *a, const SDL_FRect *b, SDL_FRect *result);
SDL_bool SDL_EncloseFPoints(const SDL_FPoint *points, int count, const SDL_FRect *clip, SDL_FRect *result);
SDL_bool SDL_IntersectFRectAndLine(const SDL_FRect *rect, float *x1, float *y1, float *x2, float *y2);

__EMTERP_END
#endif
