// Rectangles of ints and of floats. rect_functions.h has the code for both.
#include "internal.h"

// Sums and products of ints are 64-bit, so that no size overflows.
#define Rect SDL_Rect
#define Point SDL_Point
#define Number int
#define Wide Sint64
#define NARROW(value) SDL_clamp(value, INT32_MIN, INT32_MAX)
#define SHARE(whole, part, of) (Sint64)((double)(whole) * (part) / (of))
#define IS_EMPTY SDL_RectEmpty
#define NAME(name) name
#define INTERSECT SDL_IntersectRect
#define UNITE SDL_UnionRect
#define ENCLOSE SDL_EnclosePoints
#define CLIP_LINE SDL_IntersectRectAndLine
#include "rect_functions.h"

#define Rect SDL_FRect
#define Point SDL_FPoint
#define Number float
#define Wide float
#define NARROW(value) (value)
#define SHARE(whole, part, of) ((whole) * (part) / (of))
#define IS_EMPTY SDL_FRectEmpty
#define NAME(name) name##F
#define INTERSECT SDL_IntersectFRect
#define UNITE SDL_UnionFRect
#define ENCLOSE SDL_EncloseFPoints
#define CLIP_LINE SDL_IntersectFRectAndLine
#include "rect_functions.h"
