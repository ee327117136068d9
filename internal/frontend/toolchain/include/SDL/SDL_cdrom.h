/* Audio CDs. There is no drive. */
#ifndef _SDL_cdrom_h
#define _SDL_cdrom_h
#include "SDL_error.h"
__EMTERP_BEGIN

#define SDL_MAX_TRACKS 99
#define SDL_AUDIO_TRACK 0
#define SDL_DATA_TRACK 4
#define CD_FPS 75
#define CD_INDRIVE(status) ((int)(status) > 0)
#define MSF_TO_FRAMES(m, s, f) (((m) * 60 + (s)) * CD_FPS + (f))
#define FRAMES_TO_MSF(frames, m, s, f) { int all_ = (frames); *(f) = all_ % CD_FPS; *(s) = all_ / CD_FPS % 60; *(m) = all_ / CD_FPS / 60; }

typedef enum { CD_ERROR = -1, CD_TRAYEMPTY, CD_STOPPED, CD_PLAYING, CD_PAUSED } CDstatus;

typedef struct SDL_CDtrack {
  Uint8 id, type;
  Uint16 unused;
  Uint32 length, offset;
} SDL_CDtrack;

typedef struct SDL_CD {
  int id;
  CDstatus status;
  int numtracks, cur_track, cur_frame;
  SDL_CDtrack track[SDL_MAX_TRACKS + 1];
} SDL_CD;

int SDL_CDNumDrives(void);
const char *SDL_CDName(int drive);
SDL_CD *SDL_CDOpen(int drive);
CDstatus SDL_CDStatus(SDL_CD *cd);
int SDL_CDPlayTracks(SDL_CD *cd, int first_track, int first_frame, int tracks, int frames);
int SDL_CDPlay(SDL_CD *cd, int first_frame, int frames);
int SDL_CDPause(SDL_CD *cd);
int SDL_CDResume(SDL_CD *cd);
int SDL_CDStop(SDL_CD *cd);
int SDL_CDEject(SDL_CD *cd);
void SDL_CDClose(SDL_CD *cd);

__EMTERP_END
#endif
