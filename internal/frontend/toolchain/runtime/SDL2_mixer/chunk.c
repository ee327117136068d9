// Chunks: whole sounds in the mixer's own layout.
#include "mixer.h"

Mix_Chunk *Mix_QuickLoad_RAW(Uint8 *samples, Uint32 size) {
  if (!require_mixer()) return NULL;
  Mix_Chunk *chunk = malloc(sizeof *chunk);
  if (chunk) *chunk = (Mix_Chunk){.abuf = samples, .alen = size, .volume = MIX_MAX_VOLUME};
  else SDL_OutOfMemory();
  return chunk;
}

// The caller vouches for the file, and gives no size.
Mix_Chunk *Mix_QuickLoad_WAV(Uint8 *file) {
  REQUIRE(file, NULL);
  Uint8 *part = file + 12;
  while (memcmp(part, "data", 4)) part += 8 + *(Uint32 *)(part + 4);
  return Mix_QuickLoad_RAW(part + 8, *(Uint32 *)(part + 4));
}

void Mix_FreeChunk(Mix_Chunk *chunk) {
  if (!chunk) return;
  LOCK();
  for (int i = 0; is_channel(i); i++) {
    if (mixer.channels[i].chunk != chunk) continue;
    halt_channel(i);
    if (is_channel(i) && mixer.channels[i].chunk == chunk) mixer.channels[i].playing = false; // the hook has begun it again
  }
  if (chunk->allocated) free(chunk->abuf);
  free(chunk);
}

int Mix_VolumeChunk(Mix_Chunk *chunk, int wanted) {
  if (!chunk) return -1;
  int volume = chunk->volume, old = set_volume(&volume, wanted);
  chunk->volume = volume;
  return old;
}
