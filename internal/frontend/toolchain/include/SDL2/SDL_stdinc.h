/* SDL's basic types, and its names for the C library. */
#ifndef SDL_stdinc_h_
#define SDL_stdinc_h_
#include <ctype.h>
#include <emterp.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum { SDL_FALSE, SDL_TRUE } SDL_bool;
typedef int8_t Sint8;
typedef uint8_t Uint8;
typedef int16_t Sint16;
typedef uint16_t Uint16;
typedef int32_t Sint32;
typedef uint32_t Uint32;
typedef int64_t Sint64;
typedef uint64_t Uint64;

#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif
#define SDLCALL
#define SDL_INLINE __inline__
#define SDL_FORCE_INLINE static __inline__ __attribute__((__always_inline__))
#define SDL_MAX_SINT32 INT32_MAX
#define SDL_MIN_SINT32 INT32_MIN
#define SDL_MAX_UINT32 UINT32_MAX
#define SDL_arraysize(array) (sizeof(array) / sizeof((array)[0]))
#define SDL_min(a, b) ((a) < (b) ? (a) : (b))
#define SDL_max(a, b) ((a) > (b) ? (a) : (b))
#define SDL_clamp(x, low, high) ((x) < (low) ? (low) : SDL_min(x, high))
#define SDL_zero(x) memset(&(x), 0, sizeof(x))
#define SDL_zerop(x) memset((x), 0, sizeof(*(x)))
#define SDL_zeroa(x) memset((x), 0, sizeof(x))

#define SDL_malloc malloc
#define SDL_calloc calloc
#define SDL_realloc realloc
#define SDL_free free
#define SDL_getenv getenv
#define SDL_qsort qsort
#define SDL_abs abs
#define SDL_memset memset
#define SDL_memcpy memcpy
#define SDL_memmove memmove
#define SDL_memcmp memcmp
#define SDL_strlen strlen
#define SDL_strlcpy strlcpy
#define SDL_strlcat strlcat
#define SDL_strdup strdup
#define SDL_strchr strchr
#define SDL_strrchr strrchr
#define SDL_strstr strstr
#define SDL_strcmp strcmp
#define SDL_strncmp strncmp
#define SDL_strcasecmp strcasecmp
#define SDL_strncasecmp strncasecmp
#define SDL_atoi atoi
#define SDL_atof atof
#define SDL_strtol strtol
#define SDL_strtoul strtoul
#define SDL_strtod strtod
#define SDL_sscanf sscanf
#define SDL_snprintf snprintf
#define SDL_vsnprintf vsnprintf
#define SDL_isalpha isalpha
#define SDL_isdigit isdigit
#define SDL_isspace isspace
#define SDL_toupper toupper
#define SDL_tolower tolower
#define SDL_acos acos
#define SDL_acosf acosf
#define SDL_asin asin
#define SDL_asinf asinf
#define SDL_atan atan
#define SDL_atanf atanf
#define SDL_atan2 atan2
#define SDL_atan2f atan2f
#define SDL_ceil ceil
#define SDL_ceilf ceilf
#define SDL_cos cos
#define SDL_cosf cosf
#define SDL_exp exp
#define SDL_expf expf
#define SDL_fabs fabs
#define SDL_fabsf fabsf
#define SDL_floor floor
#define SDL_floorf floorf
#define SDL_fmod fmod
#define SDL_fmodf fmodf
#define SDL_log log
#define SDL_logf logf
#define SDL_pow pow
#define SDL_powf powf
#define SDL_round round
#define SDL_roundf roundf
#define SDL_sin sin
#define SDL_sinf sinf
#define SDL_sqrt sqrt
#define SDL_sqrtf sqrtf
#define SDL_tan tan
#define SDL_tanf tanf

#endif
