/* SDL_image, SDL_ttf, SDL_mixer and sound, as SDL 1.2's programs use them. */
#include <SDL/SDL_image.h>
#include <SDL/SDL_mixer.h>
#include <SDL/SDL_ttf.h>

/* show draws a surface, and returns how many of the screen's pixels changed. */
static int show(const char *name, SDL_Surface *s) {
  SDL_Surface *screen = SDL_SetVideoMode(32, 32, 32, 0);
  int changed = 0;
  SDL_FillRect(screen, NULL, 0x80);
  SDL_BlitSurface(s, NULL, screen, NULL);
  for (int i = 0; i < 32 * 32; i++) changed += (((Uint32 *)screen->pixels)[i] & 0xffffff) != 0x80;
  printf("%s: %d bits, keyed %d, blended %d, ", name, s->format->BitsPerPixel, !!(s->flags & SDL_SRCCOLORKEY), !!(s->flags & SDL_SRCALPHA));
  return changed;
}

static void pictures(void) {
  static const char xpm[] = "/* XPM */\nchar *dot[] = {\"2 1 2 1\", \". c #ff0000\", \"- c None\", \".-\"};\n";
  SDL_Color white = {255, 255, 255, 1};
  int left, right, bottom, top;
  printf("%d drawn\n", show("image", IMG_Load_RW(SDL_RWFromConstMem(xpm, sizeof xpm), 1)));
  TTF_Init();
  TTF_Font *font = TTF_OpenFontRW(SDL_RWFromFile("/fonts/DejaVuSans.ttf", "rb"), 1, 20);
  printf("drawn %d\n", show("solid", TTF_RenderText_Solid(font, "H", white)) > 30);
  printf("drawn %d\n", show("blended", TTF_RenderText_Blended(font, "H", white)) > 30);
  SDL_Surface *glyph = TTF_RenderGlyph_Shaded(font, 'g', white, (SDL_Color){0});
  TTF_GlyphMetrics(font, 'g', &left, &right, &bottom, &top, NULL);
  printf("a glyph has its own box: %d\n", glyph->w == right - left && glyph->h == top - bottom);
}

static int calls, was_silent = 1;

static void scribble(void *userdata, Uint8 *buffer, int size) {
  calls++;
  was_silent &= buffer[0] == 128 && buffer[size - 1] == 128;
  memset(buffer, 1, size);
}

static void sound(void) {
  static const char wav[] = "RIFF\x2c\0\0\0WAVEfmt \x10\0\0\0\1\0\2\0\x22\x56\0\0\x88\x58\1\0\4\0\x10\0data\x08\0\0\0" "12345678";
  SDL_AudioSpec wanted = {.freq = 8000, .format = AUDIO_U8, .channels = 1, .samples = 256, .callback = scribble}, obtained;
  SDL_Init(SDL_INIT_AUDIO);
  Mix_OpenAudio(MIX_DEFAULT_FREQUENCY, MIX_DEFAULT_FORMAT, 2, 512);
  printf("chunk of %d bytes, at %d\n", Mix_LoadWAV_RW(SDL_RWFromConstMem(wav, sizeof wav - 1), 1)->alen, MIX_DEFAULT_FREQUENCY);
  Mix_CloseAudio();
  SDL_OpenAudio(&wanted, &obtained);
  SDL_PauseAudio(0);
  SDL_Delay(200);
  printf("silence %d, format kept %d\n", calls > 2 && was_silent, obtained.format == AUDIO_U8 && obtained.callback == scribble);
}

int main(void) {
  pictures();
  sound();
}
