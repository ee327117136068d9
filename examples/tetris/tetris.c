// Falling blocks, written as for a desktop: main blocks until the game is over, and so does the
// animation that clears lines. Run it with
//
//     emterp serve examples/tetris/tetris.c [SEED]
//
// Left and Right move, Up turns, Down falls faster, Space drops and Escape gives up.
#include <SDL.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>

enum { COLUMNS = 10, ROWS = 20, CELL = 24, MARGIN = 16 };
enum { PANEL_X = 2 * MARGIN + COLUMNS * CELL, WIDTH = PANEL_X + 6 * CELL, HEIGHT = 2 * MARGIN + ROWS * CELL };

typedef enum { EMPTY, I, O, T, S, Z, J, L } Shape;

typedef struct {
  Shape shape;
  int turns, x, y;
} Piece;

typedef struct {
  Piece piece;
  Shape next;
  int score, lines;
  bool over;
  Shape board[ROWS][COLUMNS];
} Game;

// Each shape is four cells in a square of the given size.
static const struct {
  int size;
  SDL_Point cells[4];
  Uint32 color;
} shapes[] = {
    [I] = {4, {{0, 1}, {1, 1}, {2, 1}, {3, 1}}, 0x38bdf8}, [O] = {2, {{0, 0}, {1, 0}, {0, 1}, {1, 1}}, 0xfacc15},
    [T] = {3, {{1, 0}, {0, 1}, {1, 1}, {2, 1}}, 0xa78bfa}, [S] = {3, {{1, 0}, {2, 0}, {0, 1}, {1, 1}}, 0x4ade80},
    [Z] = {3, {{0, 0}, {1, 0}, {1, 1}, {2, 1}}, 0xf87171}, [J] = {3, {{0, 0}, {0, 1}, {1, 1}, {2, 1}}, 0x6384ff},
    [L] = {3, {{2, 0}, {0, 1}, {1, 1}, {2, 1}}, 0xfb923c},
};

static SDL_Renderer *renderer;
static Uint32 seed;

// Rules

static int level(const Game *game) { return 1 + game->lines / 10; }

// deal hands out all seven shapes before any comes again.
static Shape deal(void) {
  static Shape bag[7];
  static int left;
  if (left == 0)
    for (; left < 7; left++) bag[left] = I + left;
  seed = seed * 1664525 + 1013904223;
  int pick = (seed >> 16) % left;
  Shape shape = bag[pick];
  bag[pick] = bag[--left];
  return shape;
}

static SDL_Point cell_of(Piece piece, int i) {
  SDL_Point cell = shapes[piece.shape].cells[i];
  for (int turn = 0; turn < piece.turns % 4; turn++)
    cell = (SDL_Point){shapes[piece.shape].size - 1 - cell.y, cell.x};
  return (SDL_Point){piece.x + cell.x, piece.y + cell.y};
}

static bool fits(const Game *game, Piece piece) {
  for (int i = 0; i < 4; i++) {
    SDL_Point cell = cell_of(piece, i);
    if (cell.x < 0 || cell.x >= COLUMNS || cell.y < 0 || cell.y >= ROWS) return false;
    if (game->board[cell.y][cell.x] != EMPTY) return false;
  }
  return true;
}

static bool try_move(Game *game, int dx, int dy, int turns) {
  Piece moved = game->piece;
  moved.x += dx;
  moved.y += dy;
  moved.turns += turns;
  if (!fits(game, moved)) return false;
  game->piece = moved;
  return true;
}

static void turn(Game *game) {
  static const int kicks[] = {0, -1, 1, -2, 2};
  for (int i = 0; i < 5; i++)
    if (try_move(game, kicks[i], 0, 1)) return;
}

static void spawn(Game *game) {
  game->piece = (Piece){game->next, 0, (COLUMNS - shapes[game->next].size) / 2, 0};
  game->next = deal();
  game->over = !fits(game, game->piece);
}

static bool is_full(const Game *game, int row) {
  for (int x = 0; x < COLUMNS; x++)
    if (game->board[row][x] == EMPTY) return false;
  return true;
}

// Drawing

static void box(int x, int y, int w, int h, Uint32 color, Uint8 alpha) {
  SDL_SetRenderDrawColor(renderer, color >> 16, color >> 8 & 255, color & 255, alpha);
  SDL_RenderFillRect(renderer, &(SDL_Rect){x, y, w, h});
}

static void draw_cell(int x, int y, Shape shape, Uint8 alpha) {
  box(x + 1, y + 1, CELL - 2, CELL - 2, shapes[shape].color, alpha);
  box(x + 1, y + 1, CELL - 2, 3, 0xffffff, alpha / 3);
  box(x + 1, y + CELL - 4, CELL - 2, 3, 0x000000, alpha / 4);
}

static void draw_piece(Piece piece, int left, int top, Uint8 alpha) {
  for (int i = 0; piece.shape != EMPTY && i < 4; i++) {
    SDL_Point cell = cell_of(piece, i);
    draw_cell(left + cell.x * CELL, top + cell.y * CELL, piece.shape, alpha);
  }
}

static void draw_text(int x, int y, int dot, Uint32 color, const char *text) {
  // Each octal digit is a row of three dots.
  static const Uint16 glyphs[128] = {
      ['0'] = 075557, 026227, 071747, 071317, 055711, 074717, 074757, 071111, 075757, 075717,
      ['A'] = 025755, ['C'] = 074447, ['E'] = 074647, ['G'] = 074557, ['I'] = 072227, ['L'] = 044447, ['M'] = 057755,
      ['N'] = 075555, ['O'] = 075557, ['R'] = 065655, ['S'] = 034216, ['T'] = 072222, ['V'] = 055552, ['X'] = 055255,
  };
  for (; *text; text++, x += 4 * dot)
    for (int i = 0; i < 15; i++)
      if (glyphs[(int)*text] >> (14 - i) & 1) box(x + i % 3 * dot, y + i / 3 * dot, dot, dot, color, 255);
}

static void draw_figure(int y, const char *label, int value) {
  char digits[12];
  snprintf(digits, sizeof digits, "%d", value);
  draw_text(PANEL_X + 4, y, 3, 0x7c89a3, label);
  draw_text(PANEL_X + 4, y + 26, 5, 0xf1f5f9, digits);
}

static void draw(const Game *game) {
  SDL_SetRenderDrawColor(renderer, 0x0f, 0x14, 0x22, 255);
  SDL_RenderClear(renderer);
  for (int y = 0; y < ROWS; y++) {
    for (int x = 0; x < COLUMNS; x++) {
      int left = MARGIN + x * CELL, top = MARGIN + y * CELL;
      if (game->board[y][x] == EMPTY) box(left + 1, top + 1, CELL - 2, CELL - 2, 0x192033, 255);
      else draw_cell(left, top, game->board[y][x], 255);
    }
  }
  Piece shadow = game->piece;
  while (shadow.shape != EMPTY && fits(game, (Piece){shadow.shape, shadow.turns, shadow.x, shadow.y + 1})) shadow.y++;
  draw_piece(shadow, MARGIN, MARGIN, 50);
  draw_piece(game->piece, MARGIN, MARGIN, 255);

  draw_text(PANEL_X + 4, MARGIN + 4, 3, 0x7c89a3, "NEXT");
  draw_piece((Piece){game->next}, PANEL_X + 3, MARGIN + 32, 255);
  draw_figure(150, "SCORE", game->score);
  draw_figure(236, "LINES", game->lines);
  draw_figure(322, "LEVEL", level(game));
}

// Play

// flash wipes the full rows from the middle outwards. The game stands still until it returns.
static void flash(const Game *game) {
  for (int reach = 1; reach <= COLUMNS / 2; reach++) {
    draw(game);
    for (int row = 0; row < ROWS; row++)
      if (is_full(game, row))
        box(MARGIN + (COLUMNS / 2 - reach) * CELL, MARGIN + row * CELL, 2 * reach * CELL, CELL, 0xffffff, 230);
    SDL_RenderPresent(renderer);
    SDL_Delay(50);
  }
}

static void clear_lines(Game *game) {
  static const int points[] = {0, 100, 300, 500, 800};
  int cleared = 0;
  for (int row = 0; row < ROWS; row++) {
    if (!is_full(game, row)) continue;
    if (cleared++ == 0) flash(game);
    memmove(game->board[1], game->board[0], row * sizeof game->board[0]);
    memset(game->board[0], 0, sizeof game->board[0]);
  }
  game->score += points[cleared] * level(game);
  game->lines += cleared;
}

static void land(Game *game) {
  for (int i = 0; i < 4; i++) {
    SDL_Point cell = cell_of(game->piece, i);
    game->board[cell.y][cell.x] = game->piece.shape;
  }
  game->piece.shape = EMPTY;
  clear_lines(game);
  spawn(game);
}

static void drop(Game *game) {
  while (try_move(game, 0, 1, 0)) game->score += 2;
  land(game);
}

static void handle_key(Game *game, SDL_Keycode key) {
  switch (key) {
  case SDLK_LEFT: try_move(game, -1, 0, 0); break;
  case SDLK_RIGHT: try_move(game, 1, 0, 0); break;
  case SDLK_DOWN: game->score += try_move(game, 0, 1, 0); break;
  case SDLK_UP: turn(game); break;
  case SDLK_SPACE: drop(game); break;
  case SDLK_ESCAPE: game->over = true; break;
  }
}

static void play(Game *game) {
  Uint32 last_fall = SDL_GetTicks();
  while (!game->over) {
    draw(game);
    SDL_RenderPresent(renderer);

    int period = SDL_max(860 - 60 * level(game), 80);
    int left = period - (int)(SDL_GetTicks() - last_fall);
    SDL_Event event;
    if (left <= 0 || !SDL_WaitEventTimeout(&event, left)) {
      if (!try_move(game, 0, 1, 0)) land(game);
      last_fall = SDL_GetTicks();
    } else if (event.type == SDL_KEYDOWN) {
      handle_key(game, event.key.keysym.sym);
    } else if (event.type == SDL_QUIT) {
      game->over = true;
    }
  }
  draw(game);
  box(MARGIN, HEIGHT / 2 - 40, COLUMNS * CELL, 80, 0x0f1422, 230);
  draw_text(MARGIN + 32, HEIGHT / 2 - 12, 5, 0xf1f5f9, "GAME OVER");
  SDL_RenderPresent(renderer);
}

int main(int argc, char **argv) {
  seed = argc > 1 ? atoi(argv[1]) : time(NULL);
  SDL_Window *window;
  if (SDL_Init(SDL_INIT_VIDEO) != 0 || SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer) != 0) {
    fprintf(stderr, "tetris: %s\n", SDL_GetError());
    return 1;
  }
  SDL_SetWindowTitle(window, "Tetris");
  SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
  puts("Arrows move and turn, Space drops, Escape gives up.");

  Game game = {.next = deal()};
  spawn(&game);
  play(&game);

  printf("Game over. Score: %d, lines: %d\n", game.score, game.lines);
  SDL_Quit();
  return 0;
}
