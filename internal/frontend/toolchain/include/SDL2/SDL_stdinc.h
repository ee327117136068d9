/* SDL's basic types, and its names for the C library. */
#ifndef SDL_stdinc_h_
#define SDL_stdinc_h_
#include <alloca.h>
#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#ifndef _SDL_stdinc_h /* SDL 1.2 leaves its names, such as y1 and round, to the program */
#include <math.h>
#endif
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/types.h>
#include <wchar.h>

#include "SDL_config.h"
__EMTERP_BEGIN

typedef enum { SDL_FALSE, SDL_TRUE } SDL_bool;
typedef int8_t Sint8;
typedef uint8_t Uint8;
typedef int16_t Sint16;
typedef uint16_t Uint16;
typedef int32_t Sint32;
typedef uint32_t Uint32;
typedef int64_t Sint64;
typedef uint64_t Uint64;

#define SDL_MAX_SINT8 INT8_MAX
#define SDL_MIN_SINT8 INT8_MIN
#define SDL_MAX_UINT8 UINT8_MAX
#define SDL_MIN_UINT8 0
#define SDL_MAX_SINT16 INT16_MAX
#define SDL_MIN_SINT16 INT16_MIN
#define SDL_MAX_UINT16 UINT16_MAX
#define SDL_MIN_UINT16 0
#define SDL_MAX_SINT32 INT32_MAX
#define SDL_MIN_SINT32 INT32_MIN
#define SDL_MAX_UINT32 UINT32_MAX
#define SDL_MIN_UINT32 0
#define SDL_MAX_SINT64 INT64_MAX
#define SDL_MIN_SINT64 INT64_MIN
#define SDL_MAX_UINT64 UINT64_MAX
#define SDL_MIN_UINT64 0
#define SDL_SIZE_MAX SIZE_MAX
#define SDL_FLT_EPSILON FLT_EPSILON
#define SDL_PRIs32 PRId32
#define SDL_PRIu32 PRIu32
#define SDL_PRIx32 PRIx32
#define SDL_PRIX32 PRIX32
#define SDL_PRIs64 PRId64
#define SDL_PRIu64 PRIu64
#define SDL_PRIx64 PRIx64
#define SDL_PRIX64 PRIX64
#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif

#define SDL_arraysize(array) (sizeof(array) / sizeof((array)[0]))
#define SDL_TABLESIZE(array) SDL_arraysize(array)
#define SDL_STRINGIFY_ARG(text) #text
#define SDL_FOURCC(a, b, c, d) ((Uint32)(Uint8)(a) | (Uint32)(Uint8)(b) << 8 | (Uint32)(Uint8)(c) << 16 | (Uint32)(Uint8)(d) << 24)
#define SDL_COMPILE_TIME_ASSERT(name, condition) typedef int SDL_compile_time_assert_##name[(condition) ? 1 : -1]
#define SDL_min(a, b) ((a) < (b) ? (a) : (b))
#define SDL_max(a, b) ((a) > (b) ? (a) : (b))
#define SDL_clamp(x, low, high) ((x) < (low) ? (low) : SDL_min(x, high))
#define SDL_zero(x) SDL_memset(&(x), 0, sizeof(x))
#define SDL_zerop(x) SDL_memset((x), 0, sizeof(*(x)))
#define SDL_zeroa(x) SDL_memset((x), 0, sizeof(x))
#define SDL_copyp(to, from) SDL_memcpy((to), (from), sizeof(*(from)))
#define SDL_memcpy4(to, from, count) SDL_memcpy((to), (from), 4 * (count))
#define SDL_stack_alloc(type, count) (type *)alloca(sizeof(type) * (count))
#define SDL_stack_free(block)
#ifdef __cplusplus
#define SDL_const_cast(type, value) const_cast<type>(value)
#define SDL_reinterpret_cast(type, value) reinterpret_cast<type>(value)
#define SDL_static_cast(type, value) static_cast<type>(value)
#else
#define SDL_const_cast(type, value) ((type)(value))
#define SDL_reinterpret_cast(type, value) ((type)(value))
#define SDL_static_cast(type, value) ((type)(value))
#endif

#define SDL_PRINTF_VARARG_FUNC(at) __attribute__((__format__(__printf__, at, at + 1)))
#define SDL_SCANF_VARARG_FUNC(at) __attribute__((__format__(__scanf__, at, at + 1)))
#define SDL_PRINTF_FORMAT_STRING
#define SDL_SCANF_FORMAT_STRING
#define SDL_IN_BYTECAP(size)
#define SDL_INOUT_Z_CAP(size)
#define SDL_OUT_BYTECAP(size)
#define SDL_OUT_CAP(size)
#define SDL_OUT_Z_BYTECAP(size)
#define SDL_OUT_Z_CAP(size)

/* These are the C library's functions. Macros would be captured by a program's own names, such as a method called free. */
void *SDL_malloc(size_t size) __asm__("malloc");
void *SDL_calloc(size_t count, size_t size) __asm__("calloc");
void *SDL_realloc(void *block, size_t size) __asm__("realloc");
void SDL_free(void *block) __asm__("free");
char *SDL_getenv(const char *name) __asm__("getenv");
int SDL_setenv(const char *name, const char *value, int overwrite) __asm__("setenv");
void SDL_qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) __asm__("qsort");
void *SDL_bsearch(const void *key, const void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) __asm__("bsearch");
int SDL_abs(int x) __asm__("abs");
void *SDL_memset(void *to, int byte, size_t size) __asm__("memset");
void *SDL_memcpy(void *to, const void *from, size_t size) __asm__("memcpy");
void *SDL_memmove(void *to, const void *from, size_t size) __asm__("memmove");
int SDL_memcmp(const void *a, const void *b, size_t size) __asm__("memcmp");
size_t SDL_strlen(const char *text) __asm__("strlen");
char *SDL_strdup(const char *text) __asm__("strdup");
char *SDL_strchr(const char *text, int c) __asm__("strchr");
char *SDL_strrchr(const char *text, int c) __asm__("strrchr");
char *SDL_strstr(const char *text, const char *part) __asm__("strstr");
char *SDL_strcasestr(const char *text, const char *part) __asm__("strcasestr");
int SDL_strcmp(const char *a, const char *b) __asm__("strcmp");
int SDL_strncmp(const char *a, const char *b, size_t limit) __asm__("strncmp");
int SDL_strcasecmp(const char *a, const char *b) __asm__("strcasecmp");
int SDL_strncasecmp(const char *a, const char *b, size_t limit) __asm__("strncasecmp");
size_t SDL_wcslen(const wchar_t *text) __asm__("wcslen");
wchar_t *SDL_wcsdup(const wchar_t *text) __asm__("wcsdup");
wchar_t *SDL_wcsstr(const wchar_t *text, const wchar_t *part) __asm__("wcsstr");
int SDL_wcscmp(const wchar_t *a, const wchar_t *b) __asm__("wcscmp");
int SDL_wcsncmp(const wchar_t *a, const wchar_t *b, size_t limit) __asm__("wcsncmp");
int SDL_wcscasecmp(const wchar_t *a, const wchar_t *b) __asm__("wcscasecmp");
int SDL_wcsncasecmp(const wchar_t *a, const wchar_t *b, size_t limit) __asm__("wcsncasecmp");
int SDL_atoi(const char *text) __asm__("atoi");
double SDL_atof(const char *text) __asm__("atof");
long SDL_strtol(const char *text, char **end, int base) __asm__("strtol");
unsigned long SDL_strtoul(const char *text, char **end, int base) __asm__("strtoul");
Sint64 SDL_strtoll(const char *text, char **end, int base) __asm__("strtoll");
Uint64 SDL_strtoull(const char *text, char **end, int base) __asm__("strtoull");
double SDL_strtod(const char *text, char **end) __asm__("strtod");
int SDL_sscanf(const char *text, const char *format, ...) __asm__("sscanf");
int SDL_vsscanf(const char *text, const char *format, va_list args) __asm__("vsscanf");
int SDL_snprintf(char *to, size_t size, const char *format, ...) __asm__("snprintf");
int SDL_vsnprintf(char *to, size_t size, const char *format, va_list args) __asm__("vsnprintf");
int SDL_asprintf(char **to, const char *format, ...) __asm__("asprintf");
int SDL_vasprintf(char **to, const char *format, va_list args) __asm__("vasprintf");
int SDL_isalnum(int c) __asm__("isalnum");
int SDL_isalpha(int c) __asm__("isalpha");
int SDL_isblank(int c) __asm__("isblank");
int SDL_iscntrl(int c) __asm__("iscntrl");
int SDL_isdigit(int c) __asm__("isdigit");
int SDL_isgraph(int c) __asm__("isgraph");
int SDL_islower(int c) __asm__("islower");
int SDL_isprint(int c) __asm__("isprint");
int SDL_ispunct(int c) __asm__("ispunct");
int SDL_isspace(int c) __asm__("isspace");
int SDL_isupper(int c) __asm__("isupper");
int SDL_isxdigit(int c) __asm__("isxdigit");
int SDL_tolower(int c) __asm__("tolower");
int SDL_toupper(int c) __asm__("toupper");
double SDL_acos(double x) __asm__("acos");
float SDL_acosf(float x) __asm__("acosf");
double SDL_asin(double x) __asm__("asin");
float SDL_asinf(float x) __asm__("asinf");
double SDL_atan(double x) __asm__("atan");
float SDL_atanf(float x) __asm__("atanf");
double SDL_atan2(double y, double x) __asm__("atan2");
float SDL_atan2f(float y, float x) __asm__("atan2f");
double SDL_ceil(double x) __asm__("ceil");
float SDL_ceilf(float x) __asm__("ceilf");
double SDL_copysign(double x, double sign) __asm__("copysign");
float SDL_copysignf(float x, float sign) __asm__("copysignf");
double SDL_cos(double x) __asm__("cos");
float SDL_cosf(float x) __asm__("cosf");
double SDL_exp(double x) __asm__("exp");
float SDL_expf(float x) __asm__("expf");
double SDL_fabs(double x) __asm__("fabs");
float SDL_fabsf(float x) __asm__("fabsf");
double SDL_floor(double x) __asm__("floor");
float SDL_floorf(float x) __asm__("floorf");
double SDL_fmod(double x, double y) __asm__("fmod");
float SDL_fmodf(float x, float y) __asm__("fmodf");
double SDL_log(double x) __asm__("log");
float SDL_logf(float x) __asm__("logf");
double SDL_log10(double x) __asm__("log10");
float SDL_log10f(float x) __asm__("log10f");
long SDL_lround(double x) __asm__("lround");
long SDL_lroundf(float x) __asm__("lroundf");
double SDL_pow(double x, double y) __asm__("pow");
float SDL_powf(float x, float y) __asm__("powf");
double SDL_round(double x) __asm__("round");
float SDL_roundf(float x) __asm__("roundf");
double SDL_scalbn(double x, int exponent) __asm__("scalbn");
float SDL_scalbnf(float x, int exponent) __asm__("scalbnf");
double SDL_sin(double x) __asm__("sin");
float SDL_sinf(float x) __asm__("sinf");
double SDL_sqrt(double x) __asm__("sqrt");
float SDL_sqrtf(float x) __asm__("sqrtf");
double SDL_tan(double x) __asm__("tan");
float SDL_tanf(float x) __asm__("tanf");
double SDL_trunc(double x) __asm__("trunc");
float SDL_truncf(float x) __asm__("truncf");
char *SDL_strtokr(char *text, const char *separators, char **rest) __asm__("strtok_r");

size_t SDL_strlcpy(char *to, const char *from, size_t size);
size_t SDL_strlcat(char *to, const char *from, size_t size);
size_t SDL_wcslcpy(wchar_t *to, const wchar_t *from, size_t size);
size_t SDL_wcslcat(wchar_t *to, const wchar_t *from, size_t size);
size_t SDL_utf8strlcpy(char *to, const char *from, size_t size);
size_t SDL_utf8strlen(const char *text);
size_t SDL_utf8strnlen(const char *text, size_t bytes);
char *SDL_strrev(char *text);
char *SDL_strupr(char *text);
char *SDL_strlwr(char *text);
char *SDL_itoa(int value, char *to, int base);
char *SDL_uitoa(unsigned value, char *to, int base);
char *SDL_ltoa(long value, char *to, int base);
char *SDL_ultoa(unsigned long value, char *to, int base);
char *SDL_lltoa(Sint64 value, char *to, int base);
char *SDL_ulltoa(Uint64 value, char *to, int base);
void SDL_memset4(void *to, Uint32 value, size_t count);
Uint16 SDL_crc16(Uint16 crc, const void *data, size_t size);
Uint32 SDL_crc32(Uint32 crc, const void *data, size_t size);
#define SDL_size_mul_overflow(a, b, result) (__builtin_mul_overflow((size_t)(a), (size_t)(b), result) ? -1 : 0)
#define SDL_size_add_overflow(a, b, result) (__builtin_add_overflow((size_t)(a), (size_t)(b), result) ? -1 : 0)

/* SDL always allocates with the C library, and refuses other functions. */
typedef void *(*SDL_malloc_func)(size_t size);
typedef void *(*SDL_calloc_func)(size_t count, size_t size);
typedef void *(*SDL_realloc_func)(void *block, size_t size);
typedef void (*SDL_free_func)(void *block);
void SDL_GetMemoryFunctions(SDL_malloc_func *get, SDL_calloc_func *get_zeroed, SDL_realloc_func *resize, SDL_free_func *release);
int SDL_SetMemoryFunctions(SDL_malloc_func get, SDL_calloc_func get_zeroed, SDL_realloc_func resize, SDL_free_func release);
#define SDL_GetOriginalMemoryFunctions SDL_GetMemoryFunctions
/* Gives -1, which says that allocations are not counted. */
int SDL_GetNumAllocations(void);

/* The encodings are ASCII, Latin-1, UTF-8, UTF-16, UTF-32, UCS-2 and UCS-4. */
typedef struct _SDL_iconv_t *SDL_iconv_t;
#define SDL_ICONV_ERROR ((size_t)-1)
#define SDL_ICONV_E2BIG ((size_t)-2)
#define SDL_ICONV_EILSEQ ((size_t)-3)
#define SDL_ICONV_EINVAL ((size_t)-4)
SDL_iconv_t SDL_iconv_open(const char *to, const char *from);
int SDL_iconv_close(SDL_iconv_t converter);
size_t SDL_iconv(SDL_iconv_t converter, const char **in, size_t *in_left, char **out, size_t *out_left);
char *SDL_iconv_string(const char *to, const char *from, const char *in, size_t size);
#define SDL_iconv_utf8_locale(text) SDL_iconv_string("", "UTF-8", text, SDL_strlen(text) + 1)
#define SDL_iconv_utf8_ucs2(text) (Uint16 *)SDL_iconv_string("UCS-2-INTERNAL", "UTF-8", text, SDL_strlen(text) + 1)
#define SDL_iconv_utf8_ucs4(text) (Uint32 *)SDL_iconv_string("UCS-4-INTERNAL", "UTF-8", text, SDL_strlen(text) + 1)
#define SDL_iconv_wchar_utf8(text) SDL_iconv_string("UTF-8", "WCHAR_T", (const char *)(text), (SDL_wcslen(text) + 1) * sizeof(wchar_t))

__EMTERP_END
#endif
