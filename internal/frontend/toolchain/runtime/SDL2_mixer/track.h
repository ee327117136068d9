// A track is a sound file in memory, which is decoded as it is read.
#pragma once
#include "mixer.h"

#define open_track __mix_open_track
#define read_track __mix_read_track
#define seek_track __mix_seek_track
#define close_track __mix_close_track

// A buffer for read_track has this many bytes.
enum { TRACK_BATCH = 4096 };

enum tag { TITLE, ARTIST, ALBUM, COPYRIGHT, TAGS };

struct track {
  Mix_MusicType type;
  struct layout layout;
  Sint64 frames, position;
  Sint64 loop_start, loop_end; // what a repeat plays, if loop_end is not zero
  char *tags[TAGS];
  Uint8 *data; // the file or, for WAV, its samples
  size_t size;
  struct vorbis *vorbis;
  Uint64 mp3;
};

// open_track sets an error if it fails. It leaves the stream open.
bool open_track(struct track *track, SDL_RWops *stream);
// read_track returns how many frames it has read, which is zero at the end.
int read_track(struct track *track, void *to, Sint64 most_frames);
void seek_track(struct track *track, Sint64 frame);
void close_track(struct track *track);

// The host decodes MP3, to 16-bit stereo. The key stands for the file's contents, so the host keeps nothing that it cannot make again.
struct mp3_facts {
  Uint64 key;
  Sint64 frames;
  Sint32 rate;
};
// Returns whether the file can be read, or -1 on a host without a decoder. The file keeps its address until mp3_close.
__EMTERP_BUILTIN(mp3_open) int __emterp_mp3_open(const void *file, size_t size, struct mp3_facts *facts);
// Returns how many frames it has written.
__EMTERP_BUILTIN(mp3_read) int __emterp_mp3_read(const void *file, size_t size, Uint64 key, Sint64 first, Sint16 *to, int frames);
__EMTERP_BUILTIN(mp3_close) void __emterp_mp3_close(const void *file);
