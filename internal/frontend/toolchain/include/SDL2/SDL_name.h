/* The prefix of SDL's names. */
#ifndef SDL_name_h_
#define SDL_name_h_

#define SDL_NAME(name) SDL_##name

#endif
