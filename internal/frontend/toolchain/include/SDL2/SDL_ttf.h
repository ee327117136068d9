/* SDL_ttf: text in TrueType and OpenType fonts. In the names, Text is Latin-1 and UNICODE is UCS-2. */
#ifndef SDL_TTF_H_
#define SDL_TTF_H_
#include "SDL.h"
__EMTERP_BEGIN

#define SDL_TTF_MAJOR_VERSION 2
#define SDL_TTF_MINOR_VERSION 20
#define SDL_TTF_PATCHLEVEL 1
#define SDL_TTF_VERSION(v) ((v)->major = SDL_TTF_MAJOR_VERSION, (v)->minor = SDL_TTF_MINOR_VERSION, (v)->patch = SDL_TTF_PATCHLEVEL)
#define SDL_TTF_COMPILEDVERSION SDL_VERSIONNUM(SDL_TTF_MAJOR_VERSION, SDL_TTF_MINOR_VERSION, SDL_TTF_PATCHLEVEL)
#define SDL_TTF_VERSION_ATLEAST(major, minor, patch) (SDL_TTF_COMPILEDVERSION >= SDL_VERSIONNUM(major, minor, patch))
#define TTF_MAJOR_VERSION SDL_TTF_MAJOR_VERSION
#define TTF_MINOR_VERSION SDL_TTF_MINOR_VERSION
#define TTF_PATCHLEVEL SDL_TTF_PATCHLEVEL
#define TTF_VERSION(v) SDL_TTF_VERSION(v)
const SDL_version *TTF_Linked_Version(void);
/* Neither library is used, so both give 0.0.0. */
void TTF_GetFreeTypeVersion(int *major, int *minor, int *patch);
void TTF_GetHarfBuzzVersion(int *major, int *minor, int *patch);

#define TTF_SetError SDL_SetError
#define TTF_GetError SDL_GetError

int TTF_Init(void);
int TTF_WasInit(void);
void TTF_Quit(void);

#define UNICODE_BOM_NATIVE 0xFEFF
#define UNICODE_BOM_SWAPPED 0xFFFE
void TTF_ByteSwappedUNICODE(SDL_bool swapped);

typedef struct _TTF_Font TTF_Font;

TTF_Font *TTF_OpenFont(const char *path, int points);
TTF_Font *TTF_OpenFontIndex(const char *path, int points, long index);
TTF_Font *TTF_OpenFontDPI(const char *path, int points, unsigned x_dpi, unsigned y_dpi);
TTF_Font *TTF_OpenFontIndexDPI(const char *path, int points, long index, unsigned x_dpi, unsigned y_dpi);
TTF_Font *TTF_OpenFontRW(SDL_RWops *stream, int close, int points);
TTF_Font *TTF_OpenFontIndexRW(SDL_RWops *stream, int close, int points, long index);
TTF_Font *TTF_OpenFontDPIRW(SDL_RWops *stream, int close, int points, unsigned x_dpi, unsigned y_dpi);
TTF_Font *TTF_OpenFontIndexDPIRW(SDL_RWops *stream, int close, int points, long index, unsigned x_dpi, unsigned y_dpi);
void TTF_CloseFont(TTF_Font *font);

#define TTF_STYLE_NORMAL 0
#define TTF_STYLE_BOLD 1
#define TTF_STYLE_ITALIC 2
#define TTF_STYLE_UNDERLINE 4
#define TTF_STYLE_STRIKETHROUGH 8

#define TTF_HINTING_NORMAL 0
#define TTF_HINTING_LIGHT 1
#define TTF_HINTING_MONO 2
#define TTF_HINTING_NONE 3
#define TTF_HINTING_LIGHT_SUBPIXEL 4

#define TTF_WRAPPED_ALIGN_LEFT 0
#define TTF_WRAPPED_ALIGN_CENTER 1
#define TTF_WRAPPED_ALIGN_RIGHT 2

int TTF_SetFontSize(TTF_Font *font, int points);
int TTF_SetFontSizeDPI(TTF_Font *font, int points, unsigned x_dpi, unsigned y_dpi);
int TTF_GetFontStyle(const TTF_Font *font);
void TTF_SetFontStyle(TTF_Font *font, int style);
int TTF_GetFontOutline(const TTF_Font *font);
void TTF_SetFontOutline(TTF_Font *font, int outline);
int TTF_GetFontHinting(const TTF_Font *font);
void TTF_SetFontHinting(TTF_Font *font, int hinting);
int TTF_GetFontKerning(const TTF_Font *font);
void TTF_SetFontKerning(TTF_Font *font, int allowed);
int TTF_GetFontWrappedAlign(const TTF_Font *font);
void TTF_SetFontWrappedAlign(TTF_Font *font, int align);

int TTF_FontHeight(const TTF_Font *font);
int TTF_FontAscent(const TTF_Font *font);
int TTF_FontDescent(const TTF_Font *font);
int TTF_FontLineSkip(const TTF_Font *font);
long TTF_FontFaces(const TTF_Font *font);
int TTF_FontFaceIsFixedWidth(const TTF_Font *font);
const char *TTF_FontFaceFamilyName(const TTF_Font *font);
const char *TTF_FontFaceStyleName(const TTF_Font *font);

int TTF_GlyphIsProvided(TTF_Font *font, Uint16 character);
int TTF_GlyphIsProvided32(TTF_Font *font, Uint32 character);
int TTF_GlyphMetrics(TTF_Font *font, Uint16 character, int *min_x, int *max_x, int *min_y, int *max_y, int *advance);
int TTF_GlyphMetrics32(TTF_Font *font, Uint32 character, int *min_x, int *max_x, int *min_y, int *max_y, int *advance);
int TTF_GetFontKerningSize(TTF_Font *font, int first_glyph, int second_glyph);
int TTF_GetFontKerningSizeGlyphs(TTF_Font *font, Uint16 first, Uint16 second);
int TTF_GetFontKerningSizeGlyphs32(TTF_Font *font, Uint32 first, Uint32 second);

int TTF_SizeText(TTF_Font *font, const char *text, int *w, int *h);
int TTF_SizeUTF8(TTF_Font *font, const char *text, int *w, int *h);
int TTF_SizeUNICODE(TTF_Font *font, const Uint16 *text, int *w, int *h);
int TTF_MeasureText(TTF_Font *font, const char *text, int width, int *extent, int *count);
int TTF_MeasureUTF8(TTF_Font *font, const char *text, int width, int *extent, int *count);
int TTF_MeasureUNICODE(TTF_Font *font, const Uint16 *text, int width, int *extent, int *count);

SDL_Surface *TTF_RenderText_Solid(TTF_Font *font, const char *text, SDL_Color color);
SDL_Surface *TTF_RenderUTF8_Solid(TTF_Font *font, const char *text, SDL_Color color);
SDL_Surface *TTF_RenderUNICODE_Solid(TTF_Font *font, const Uint16 *text, SDL_Color color);
SDL_Surface *TTF_RenderText_Solid_Wrapped(TTF_Font *font, const char *text, SDL_Color color, Uint32 width);
SDL_Surface *TTF_RenderUTF8_Solid_Wrapped(TTF_Font *font, const char *text, SDL_Color color, Uint32 width);
SDL_Surface *TTF_RenderUNICODE_Solid_Wrapped(TTF_Font *font, const Uint16 *text, SDL_Color color, Uint32 width);
SDL_Surface *TTF_RenderGlyph_Solid(TTF_Font *font, Uint16 character, SDL_Color color);
SDL_Surface *TTF_RenderGlyph32_Solid(TTF_Font *font, Uint32 character, SDL_Color color);

SDL_Surface *TTF_RenderText_Shaded(TTF_Font *font, const char *text, SDL_Color color, SDL_Color background);
SDL_Surface *TTF_RenderUTF8_Shaded(TTF_Font *font, const char *text, SDL_Color color, SDL_Color background);
SDL_Surface *TTF_RenderUNICODE_Shaded(TTF_Font *font, const Uint16 *text, SDL_Color color, SDL_Color background);
SDL_Surface *TTF_RenderText_Shaded_Wrapped(TTF_Font *font, const char *text, SDL_Color color, SDL_Color background, Uint32 width);
SDL_Surface *TTF_RenderUTF8_Shaded_Wrapped(TTF_Font *font, const char *text, SDL_Color color, SDL_Color background, Uint32 width);
SDL_Surface *TTF_RenderUNICODE_Shaded_Wrapped(TTF_Font *font, const Uint16 *text, SDL_Color color, SDL_Color background, Uint32 width);
SDL_Surface *TTF_RenderGlyph_Shaded(TTF_Font *font, Uint16 character, SDL_Color color, SDL_Color background);
SDL_Surface *TTF_RenderGlyph32_Shaded(TTF_Font *font, Uint32 character, SDL_Color color, SDL_Color background);

SDL_Surface *TTF_RenderText_Blended(TTF_Font *font, const char *text, SDL_Color color);
SDL_Surface *TTF_RenderUTF8_Blended(TTF_Font *font, const char *text, SDL_Color color);
SDL_Surface *TTF_RenderUNICODE_Blended(TTF_Font *font, const Uint16 *text, SDL_Color color);
SDL_Surface *TTF_RenderText_Blended_Wrapped(TTF_Font *font, const char *text, SDL_Color color, Uint32 width);
SDL_Surface *TTF_RenderUTF8_Blended_Wrapped(TTF_Font *font, const char *text, SDL_Color color, Uint32 width);
SDL_Surface *TTF_RenderUNICODE_Blended_Wrapped(TTF_Font *font, const Uint16 *text, SDL_Color color, Uint32 width);
SDL_Surface *TTF_RenderGlyph_Blended(TTF_Font *font, Uint16 character, SDL_Color color);
SDL_Surface *TTF_RenderGlyph32_Blended(TTF_Font *font, Uint32 character, SDL_Color color);

SDL_Surface *TTF_RenderText_LCD(TTF_Font *font, const char *text, SDL_Color color, SDL_Color background);
SDL_Surface *TTF_RenderUTF8_LCD(TTF_Font *font, const char *text, SDL_Color color, SDL_Color background);
SDL_Surface *TTF_RenderUNICODE_LCD(TTF_Font *font, const Uint16 *text, SDL_Color color, SDL_Color background);
SDL_Surface *TTF_RenderText_LCD_Wrapped(TTF_Font *font, const char *text, SDL_Color color, SDL_Color background, Uint32 width);
SDL_Surface *TTF_RenderUTF8_LCD_Wrapped(TTF_Font *font, const char *text, SDL_Color color, SDL_Color background, Uint32 width);
SDL_Surface *TTF_RenderUNICODE_LCD_Wrapped(TTF_Font *font, const Uint16 *text, SDL_Color color, SDL_Color background, Uint32 width);
SDL_Surface *TTF_RenderGlyph_LCD(TTF_Font *font, Uint16 character, SDL_Color color, SDL_Color background);
SDL_Surface *TTF_RenderGlyph32_LCD(TTF_Font *font, Uint32 character, SDL_Color color, SDL_Color background);

#define TTF_RenderText TTF_RenderText_Shaded
#define TTF_RenderUTF8 TTF_RenderUTF8_Shaded
#define TTF_RenderUNICODE TTF_RenderUNICODE_Shaded

/* There is no shaping and there are no distance fields, so asking for either fails. */
typedef enum { TTF_DIRECTION_LTR, TTF_DIRECTION_RTL, TTF_DIRECTION_TTB, TTF_DIRECTION_BTT } TTF_Direction;
int TTF_SetDirection(int direction);
int TTF_SetScript(int script);
int TTF_SetFontDirection(TTF_Font *font, TTF_Direction direction);
int TTF_SetFontScriptName(TTF_Font *font, const char *script);
int TTF_SetFontSDF(TTF_Font *font, SDL_bool enable);
SDL_bool TTF_GetFontSDF(const TTF_Font *font);

__EMTERP_END
#endif
