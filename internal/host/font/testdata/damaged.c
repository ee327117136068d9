// Uses each font that it is given, and prints "drawn" or the first error.
#include <SDL_ttf.h>
#include <stdio.h>

static const char *use(TTF_Font *font) {
  if (!font) return SDL_GetError();
  for (int outline = 0; outline < 2; outline++) {
    TTF_SetFontOutline(font, outline);
    TTF_SetFontStyle(font, outline ? TTF_STYLE_BOLD | TTF_STYLE_ITALIC | TTF_STYLE_UNDERLINE : TTF_STYLE_NORMAL);
    SDL_Surface *surface = TTF_RenderUTF8_Solid_Wrapped(font, "AVA To \xc3\xa9!", (SDL_Color){0}, 60);
    if (!surface) return SDL_GetError();
    SDL_FreeSurface(surface);
  }
  return "drawn";
}

int main(int argc, char **argv) {
  TTF_Init();
  for (int i = 1; i < argc; i++) {
    TTF_Font *font = TTF_OpenFontRW(SDL_RWFromFile(argv[i], "rb"), 1, SDL_strcmp(argv[i], "huge") == 0 ? 2049 : 16);
    printf("%s: %s\n", argv[i], use(font));
    TTF_CloseFont(font);
  }
}
