/* SDL_image: loading PNG, JPEG, GIF, BMP, TGA, PCX and XPM files, and saving PNG and JPEG. */
#ifndef SDL_IMAGE_H_
#define SDL_IMAGE_H_
#include "SDL.h"
__EMTERP_BEGIN

#define SDL_IMAGE_MAJOR_VERSION 2
#define SDL_IMAGE_MINOR_VERSION 6
#define SDL_IMAGE_PATCHLEVEL 3
#define SDL_IMAGE_VERSION(v) \
  ((v)->major = SDL_IMAGE_MAJOR_VERSION, (v)->minor = SDL_IMAGE_MINOR_VERSION, (v)->patch = SDL_IMAGE_PATCHLEVEL)
#define SDL_IMAGE_COMPILEDVERSION SDL_VERSIONNUM(SDL_IMAGE_MAJOR_VERSION, SDL_IMAGE_MINOR_VERSION, SDL_IMAGE_PATCHLEVEL)
#define SDL_IMAGE_VERSION_ATLEAST(major, minor, patch) (SDL_IMAGE_COMPILEDVERSION >= SDL_VERSIONNUM(major, minor, patch))
const SDL_version *IMG_Linked_Version(void);

#define IMG_SetError SDL_SetError
#define IMG_GetError SDL_GetError

typedef enum {
  IMG_INIT_JPG = 1,
  IMG_INIT_PNG = 2,
  IMG_INIT_TIF = 4,
  IMG_INIT_WEBP = 8,
  IMG_INIT_JXL = 16,
  IMG_INIT_AVIF = 32
} IMG_InitFlags;

int IMG_Init(int flags);
void IMG_Quit(void);

SDL_Surface *IMG_Load(const char *path);
SDL_Surface *IMG_Load_RW(SDL_RWops *stream, int close);
SDL_Surface *IMG_LoadTyped_RW(SDL_RWops *stream, int close, const char *type);
SDL_Texture *IMG_LoadTexture(SDL_Renderer *renderer, const char *path);
SDL_Texture *IMG_LoadTexture_RW(SDL_Renderer *renderer, SDL_RWops *stream, int close);
SDL_Texture *IMG_LoadTextureTyped_RW(SDL_Renderer *renderer, SDL_RWops *stream, int close, const char *type);

int IMG_isBMP(SDL_RWops *stream);
int IMG_isGIF(SDL_RWops *stream);
int IMG_isJPG(SDL_RWops *stream);
int IMG_isPCX(SDL_RWops *stream);
int IMG_isPNG(SDL_RWops *stream);
int IMG_isXPM(SDL_RWops *stream);
SDL_Surface *IMG_LoadBMP_RW(SDL_RWops *stream);
SDL_Surface *IMG_LoadGIF_RW(SDL_RWops *stream);
SDL_Surface *IMG_LoadJPG_RW(SDL_RWops *stream);
SDL_Surface *IMG_LoadPCX_RW(SDL_RWops *stream);
SDL_Surface *IMG_LoadPNG_RW(SDL_RWops *stream);
SDL_Surface *IMG_LoadTGA_RW(SDL_RWops *stream);
SDL_Surface *IMG_LoadXPM_RW(SDL_RWops *stream);
SDL_Surface *IMG_ReadXPMFromArray(char **lines);
SDL_Surface *IMG_ReadXPMFromArrayToRGB888(char **lines);

int IMG_SavePNG(SDL_Surface *surface, const char *path);
int IMG_SavePNG_RW(SDL_Surface *surface, SDL_RWops *stream, int close);
int IMG_SaveJPG(SDL_Surface *surface, const char *path, int quality);
int IMG_SaveJPG_RW(SDL_Surface *surface, SDL_RWops *stream, int close, int quality);

typedef struct {
  int w, h, count;
  SDL_Surface **frames;
  int *delays; /* in milliseconds */
} IMG_Animation;

IMG_Animation *IMG_LoadAnimation(const char *path);
IMG_Animation *IMG_LoadAnimation_RW(SDL_RWops *stream, int close);
IMG_Animation *IMG_LoadAnimationTyped_RW(SDL_RWops *stream, int close, const char *type);
IMG_Animation *IMG_LoadGIFAnimation_RW(SDL_RWops *stream);
void IMG_FreeAnimation(IMG_Animation *animation);

/* These formats are never recognised, and loading one is an error. */
int IMG_isAVIF(SDL_RWops *stream);
SDL_Surface *IMG_LoadAVIF_RW(SDL_RWops *stream);
int IMG_isCUR(SDL_RWops *stream);
SDL_Surface *IMG_LoadCUR_RW(SDL_RWops *stream);
int IMG_isICO(SDL_RWops *stream);
SDL_Surface *IMG_LoadICO_RW(SDL_RWops *stream);
int IMG_isJXL(SDL_RWops *stream);
SDL_Surface *IMG_LoadJXL_RW(SDL_RWops *stream);
int IMG_isLBM(SDL_RWops *stream);
SDL_Surface *IMG_LoadLBM_RW(SDL_RWops *stream);
int IMG_isPNM(SDL_RWops *stream);
SDL_Surface *IMG_LoadPNM_RW(SDL_RWops *stream);
int IMG_isQOI(SDL_RWops *stream);
SDL_Surface *IMG_LoadQOI_RW(SDL_RWops *stream);
int IMG_isSVG(SDL_RWops *stream);
SDL_Surface *IMG_LoadSVG_RW(SDL_RWops *stream);
int IMG_isTIF(SDL_RWops *stream);
SDL_Surface *IMG_LoadTIF_RW(SDL_RWops *stream);
int IMG_isWEBP(SDL_RWops *stream);
SDL_Surface *IMG_LoadWEBP_RW(SDL_RWops *stream);
int IMG_isXCF(SDL_RWops *stream);
SDL_Surface *IMG_LoadXCF_RW(SDL_RWops *stream);
int IMG_isXV(SDL_RWops *stream);
SDL_Surface *IMG_LoadXV_RW(SDL_RWops *stream);
SDL_Surface *IMG_LoadSizedSVG_RW(SDL_RWops *stream, int w, int h);

__EMTERP_END
#endif
