/* SDL_ttf 2.0 is SDL2_ttf, with 1.2's surfaces. */
#ifndef _SDL_TTF_H
#define _SDL_TTF_H
#include "SDL.h"

/* These symbols begin with TTF_, which links SDL2_ttf. */
#define TTF_RenderText_Solid TTF_SDL1_RenderText_Solid
#define TTF_RenderText_Shaded TTF_SDL1_RenderText_Shaded
#define TTF_RenderText_Blended TTF_SDL1_RenderText_Blended
#define TTF_RenderUTF8_Solid TTF_SDL1_RenderUTF8_Solid
#define TTF_RenderUTF8_Shaded TTF_SDL1_RenderUTF8_Shaded
#define TTF_RenderUTF8_Blended TTF_SDL1_RenderUTF8_Blended
#define TTF_RenderUNICODE_Solid TTF_SDL1_RenderUNICODE_Solid
#define TTF_RenderUNICODE_Shaded TTF_SDL1_RenderUNICODE_Shaded
#define TTF_RenderUNICODE_Blended TTF_SDL1_RenderUNICODE_Blended
#define TTF_RenderGlyph_Solid TTF_SDL1_RenderGlyph_Solid
#define TTF_RenderGlyph_Shaded TTF_SDL1_RenderGlyph_Shaded
#define TTF_RenderGlyph_Blended TTF_SDL1_RenderGlyph_Blended
#define TTF_Linked_Version SDL1_TTFVersion

#include "../SDL2/SDL_ttf.h"

#undef SDL_TTF_MAJOR_VERSION
#undef SDL_TTF_MINOR_VERSION
#undef SDL_TTF_PATCHLEVEL
#define SDL_TTF_MAJOR_VERSION 2
#define SDL_TTF_MINOR_VERSION 0
#define SDL_TTF_PATCHLEVEL 11

#endif
