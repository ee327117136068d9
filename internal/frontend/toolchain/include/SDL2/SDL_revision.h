/* This SDL has no revision. */
#ifndef SDL_revision_h_
#define SDL_revision_h_

#define SDL_REVISION ""
#define SDL_REVISION_NUMBER 0

#endif
