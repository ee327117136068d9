/* SDL_image 1.2 is SDL2_image, with 1.2's surfaces. */
#ifndef SDL_IMAGE_H_
#define SDL_IMAGE_H_
#define _SDL_IMAGE_H
#include "SDL.h"
__EMTERP_BEGIN

#define SDL_IMAGE_MAJOR_VERSION 1
#define SDL_IMAGE_MINOR_VERSION 2
#define SDL_IMAGE_PATCHLEVEL 12
#define SDL_IMAGE_VERSION(v) { (v)->major = SDL_IMAGE_MAJOR_VERSION; (v)->minor = SDL_IMAGE_MINOR_VERSION; (v)->patch = SDL_IMAGE_PATCHLEVEL; }
const SDL_version *IMG_Linked_Version(void) __SDL1(ImageVersion);

#define IMG_SetError SDL_SetError
#define IMG_GetError SDL_GetError

typedef enum { IMG_INIT_JPG = 1, IMG_INIT_PNG = 2, IMG_INIT_TIF = 4, IMG_INIT_WEBP = 8 } IMG_InitFlags;

int IMG_Init(int flags);
void IMG_Quit(void);

/* The symbols begin with IMG_, which links SDL2_image. */
#define __IMG1(name) __asm__("IMG_SDL1_" #name)

SDL_Surface *IMG_Load(const char *path) __IMG1(Load);
SDL_Surface *IMG_Load_RW(SDL_RWops *stream, int close) __IMG1(Load_RW);
SDL_Surface *IMG_LoadTyped_RW(SDL_RWops *stream, int close, const char *type) __IMG1(LoadTyped_RW);
SDL_Surface *IMG_ReadXPMFromArray(char **lines) __IMG1(ReadXPMFromArray);
SDL_Surface *IMG_LoadBMP_RW(SDL_RWops *stream) __IMG1(LoadBMP_RW);
SDL_Surface *IMG_LoadCUR_RW(SDL_RWops *stream) __IMG1(LoadCUR_RW);
SDL_Surface *IMG_LoadGIF_RW(SDL_RWops *stream) __IMG1(LoadGIF_RW);
SDL_Surface *IMG_LoadICO_RW(SDL_RWops *stream) __IMG1(LoadICO_RW);
SDL_Surface *IMG_LoadJPG_RW(SDL_RWops *stream) __IMG1(LoadJPG_RW);
SDL_Surface *IMG_LoadLBM_RW(SDL_RWops *stream) __IMG1(LoadLBM_RW);
SDL_Surface *IMG_LoadPCX_RW(SDL_RWops *stream) __IMG1(LoadPCX_RW);
SDL_Surface *IMG_LoadPNG_RW(SDL_RWops *stream) __IMG1(LoadPNG_RW);
SDL_Surface *IMG_LoadPNM_RW(SDL_RWops *stream) __IMG1(LoadPNM_RW);
SDL_Surface *IMG_LoadTGA_RW(SDL_RWops *stream) __IMG1(LoadTGA_RW);
SDL_Surface *IMG_LoadTIF_RW(SDL_RWops *stream) __IMG1(LoadTIF_RW);
SDL_Surface *IMG_LoadWEBP_RW(SDL_RWops *stream) __IMG1(LoadWEBP_RW);
SDL_Surface *IMG_LoadXCF_RW(SDL_RWops *stream) __IMG1(LoadXCF_RW);
SDL_Surface *IMG_LoadXPM_RW(SDL_RWops *stream) __IMG1(LoadXPM_RW);
SDL_Surface *IMG_LoadXV_RW(SDL_RWops *stream) __IMG1(LoadXV_RW);

int IMG_isBMP(SDL_RWops *stream);
int IMG_isCUR(SDL_RWops *stream);
int IMG_isGIF(SDL_RWops *stream);
int IMG_isICO(SDL_RWops *stream);
int IMG_isJPG(SDL_RWops *stream);
int IMG_isLBM(SDL_RWops *stream);
int IMG_isPCX(SDL_RWops *stream);
int IMG_isPNG(SDL_RWops *stream);
int IMG_isPNM(SDL_RWops *stream);
int IMG_isTIF(SDL_RWops *stream);
int IMG_isWEBP(SDL_RWops *stream);
int IMG_isXCF(SDL_RWops *stream);
int IMG_isXPM(SDL_RWops *stream);
int IMG_isXV(SDL_RWops *stream);

__EMTERP_END
#endif
