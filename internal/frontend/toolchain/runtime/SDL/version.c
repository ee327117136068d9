// The versions of SDL 1.2 and its companions.
#include <SDL/SDL_image.h>
#include <SDL/SDL_mixer.h>
#include <SDL/SDL_ttf.h>

static const SDL_version sdl = {SDL_MAJOR_VERSION, SDL_MINOR_VERSION, SDL_PATCHLEVEL};
static const SDL_version image = {SDL_IMAGE_MAJOR_VERSION, SDL_IMAGE_MINOR_VERSION, SDL_IMAGE_PATCHLEVEL};
static const SDL_version mixer = {SDL_MIXER_MAJOR_VERSION, SDL_MIXER_MINOR_VERSION, SDL_MIXER_PATCHLEVEL};
static const SDL_version ttf = {SDL_TTF_MAJOR_VERSION, SDL_TTF_MINOR_VERSION, SDL_TTF_PATCHLEVEL};

const SDL_version *SDL_Linked_Version(void) { return &sdl; }
const SDL_version *IMG_Linked_Version(void) { return &image; }
const SDL_version *Mix_Linked_Version(void) { return &mixer; }
const SDL_version *TTF_Linked_Version(void) { return &ttf; }
