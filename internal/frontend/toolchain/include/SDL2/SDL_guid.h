/* Identifiers of devices. */
#ifndef SDL_guid_h_
#define SDL_guid_h_
#include "SDL_error.h"
__EMTERP_BEGIN

typedef struct SDL_GUID { Uint8 data[16]; } SDL_GUID;

void SDL_GUIDToString(SDL_GUID guid, char *to, int size);
SDL_GUID SDL_GUIDFromString(const char *text);

__EMTERP_END
#endif
