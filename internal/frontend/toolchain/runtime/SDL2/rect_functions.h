// The functions on rectangles, for the kind of number that rect.c has chosen.

INLINE Wide NAME(right)(const Rect *r) { return (Wide)r->x + r->w; }
INLINE Wide NAME(bottom)(const Rect *r) { return (Wide)r->y + r->h; }

INLINE Rect NAME(between)(Number x, Number y, Wide end_x, Wide end_y) { return (Rect){x, y, NARROW(end_x - x), NARROW(end_y - y)}; }

SDL_bool INTERSECT(const Rect *a, const Rect *b, Rect *result) {
  REQUIRE(a && b && result, SDL_FALSE);
  if (IS_EMPTY(a) || IS_EMPTY(b)) {
    result->w = result->h = 0;
    return SDL_FALSE;
  }
  *result = NAME(between)(SDL_max(a->x, b->x), SDL_max(a->y, b->y), SDL_min(NAME(right)(a), NAME(right)(b)),
                          SDL_min(NAME(bottom)(a), NAME(bottom)(b)));
  return !IS_EMPTY(result);
}

SDL_bool NAME(SDL_HasIntersection)(const Rect *a, const Rect *b) { return INTERSECT(a, b, &(Rect){0}); }

void UNITE(const Rect *a, const Rect *b, Rect *result) {
  REQUIRE(a && b && result, (void)0);
  if (IS_EMPTY(a)) *result = IS_EMPTY(b) ? (Rect){0} : *b;
  else if (IS_EMPTY(b)) *result = *a;
  else *result = NAME(between)(SDL_min(a->x, b->x), SDL_min(a->y, b->y), SDL_max(NAME(right)(a), NAME(right)(b)),
                               SDL_max(NAME(bottom)(a), NAME(bottom)(b)));
}

SDL_bool ENCLOSE(const Point *points, int count, const Rect *clip, Rect *result) {
  REQUIRE(points && count > 0, SDL_FALSE);
  if (clip && IS_EMPTY(clip)) return SDL_FALSE;
  Point low = {0}, high = {0};
  bool found = false;
  for (int i = 0; i < count; i++) {
    Point p = points[i];
    if (clip && (p.x < clip->x || p.y < clip->y || p.x > NAME(right)(clip) - 1 || p.y > NAME(bottom)(clip) - 1)) continue;
    low = found ? (Point){SDL_min(low.x, p.x), SDL_min(low.y, p.y)} : p;
    high = found ? (Point){SDL_max(high.x, p.x), SDL_max(high.y, p.y)} : p;
    found = true;
  }
  if (found) PUT(result, NAME(between)(low.x, low.y, (Wide)high.x + 1, (Wide)high.y + 1));
  return found;
}

// beyond is -1 before the run of that start and length, 1 after it, and 0 inside.
INLINE int NAME(beyond)(Number at, Number start, Number length) { return at < start ? -1 : at >= (Wide)start + length; }

// slide moves an end (u, v) along the line from a to b, until u is at the run's nearer edge.
static void NAME(slide)(Number *u, Number *v, Number a_u, Number a_v, Number b_u, Number b_v, Number start, Number length) {
  Wide edge = *u < start ? start : (Wide)start + length - 1;
  *v = a_v + SHARE((Wide)b_v - a_v, edge - a_u, (Wide)b_u - a_u);
  *u = edge;
}

// Rounding makes the result depend on the order, which is SDL's: the first end before the second, and y before x.
SDL_bool CLIP_LINE(const Rect *rect, Number *x1, Number *y1, Number *x2, Number *y2) {
  REQUIRE(rect && x1 && y1 && x2 && y2, SDL_FALSE);
  if (IS_EMPTY(rect)) return SDL_FALSE;
  Point a = {*x1, *y1}, b = {*x2, *y2};
  Wide last_x = NAME(right)(rect) - 1, last_y = NAME(bottom)(rect) - 1;
  if (SDL_min(a.x, b.x) > last_x || SDL_min(a.y, b.y) > last_y) return SDL_FALSE;
  if (SDL_max(a.x, b.x) < rect->x || SDL_max(a.y, b.y) < rect->y) return SDL_FALSE;
  if (a.y == b.y) {
    *x1 = SDL_clamp(a.x, rect->x, last_x);
    *x2 = SDL_clamp(b.x, rect->x, last_x);
    return SDL_TRUE;
  }
  if (a.x == b.x) {
    *y1 = SDL_clamp(a.y, rect->y, last_y);
    *y2 = SDL_clamp(b.y, rect->y, last_y);
    return SDL_TRUE;
  }
  // A few turns suffice, except for floats that are not finite.
  for (int turn = 0; turn < 64; turn++) {
    int ax = NAME(beyond)(a.x, rect->x, rect->w), ay = NAME(beyond)(a.y, rect->y, rect->h);
    int bx = NAME(beyond)(b.x, rect->x, rect->w), by = NAME(beyond)(b.y, rect->y, rect->h);
    if (ax * bx > 0 || ay * by > 0) break;
    Point *end = ax || ay ? &a : &b;
    if (end == &a ? ay : by) {
      NAME(slide)(&end->y, &end->x, a.y, a.x, b.y, b.x, rect->y, rect->h);
    } else if (ax || bx) {
      NAME(slide)(&end->x, &end->y, a.x, a.y, b.x, b.y, rect->x, rect->w);
    } else {
      *x1 = a.x;
      *y1 = a.y;
      *x2 = b.x;
      *y2 = b.y;
      return SDL_TRUE;
    }
  }
  return SDL_FALSE;
}

#undef Rect
#undef Point
#undef Number
#undef Wide
#undef NARROW
#undef SHARE
#undef IS_EMPTY
#undef NAME
#undef INTERSECT
#undef UNITE
#undef ENCLOSE
#undef CLIP_LINE
