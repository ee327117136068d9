// The built-in effects, which place a sound between the speakers.
#include "mixer.h"

// Each level is from 0 to 255.
struct position {
  Uint8 left, right, nearness;
  bool swapped;
};

static const struct position centre = {255, 255, 255};

static void place_stereo_16(struct position p, Sint16 *samples, int count) {
  float left = p.left / 255.0f, right = p.right / 255.0f, nearness = p.nearness / 255.0f;
  for (int i = 0; i + 1 < count; i += 2) {
    float first = samples[i + p.swapped], second = samples[i + !p.swapped];
    samples[i] = first * left * nearness;
    samples[i + 1] = second * right * nearness;
  }
}

static void place_as_floats(struct position p, Uint8 *samples, int size) {
  struct layout layout = mixer.layout;
  float frame[MAX_CHANNELS];
  for (Uint8 *end = samples + size; samples < end; samples += frame_size(layout)) {
    samples_to_floats(frame, samples, layout.format, layout.channels);
    if (layout.channels > 1) {
      float first = frame[p.swapped], second = frame[!p.swapped];
      frame[0] = first * p.left / 255;
      frame[1] = second * p.right / 255;
    }
    for (int c = 0; c < layout.channels; c++) frame[c] *= p.nearness / 255.0f;
    floats_to_samples(samples, frame, layout.format, layout.channels);
  }
}

static void place(int channel, void *samples, int size, void *position) {
  if (mixer.layout.format == AUDIO_S16 && mixer.layout.channels == 2) place_stereo_16(*(struct position *)position, samples, size / 2);
  else place_as_floats(*(struct position *)position, samples, size);
}

static void forget(int channel, void *position) { free(position); }

static struct position *find_position(int channel) {
  struct effect **list = effects_of(channel);
  for (struct effect *effect = list ? *list : NULL; effect; effect = effect->next)
    if (effect->apply == place) return effect->userdata;
  return NULL;
}

static struct position position_of(int channel) { return find_position(channel) ? *find_position(channel) : centre; }

static int move(int channel, struct position to) {
  LOCK();
  if (!effects_of(channel)) return 0;
  struct position *position = find_position(channel);
  if (!memcmp(&to, &centre, sizeof to)) return !position || Mix_UnregisterEffect(channel, place);
  if (!position) {
    position = malloc(sizeof *position);
    if (!position || !Mix_RegisterEffect(channel, place, forget, position)) {
      free(position);
      SDL_OutOfMemory();
      return 0;
    }
  }
  *position = to;
  return 1;
}

int Mix_SetPanning(int channel, Uint8 left, Uint8 right) { return move(channel, (struct position){left, right, position_of(channel).nearness}); }

int Mix_SetDistance(int channel, Uint8 distance) {
  struct position position = position_of(channel);
  position.nearness = 255 - distance;
  return move(channel, position);
}

// The angle turns from straight ahead to the right. The far ear fades out towards the side, and in again behind.
int Mix_SetPosition(int channel, Sint16 angle, Uint8 distance) {
  int degrees = (angle % 360 + 360) % 360, ramp = 255.0f * (degrees % 90 / 89.0f);
  Uint8 far_ear = degrees % 180 < 90 ? 255 - ramp : ramp;
  return move(channel, (struct position){degrees < 180 ? far_ear : 255, degrees < 180 ? 255 : far_ear, 255 - distance, degrees > 180});
}

static void reverse(int channel, void *samples, int size, void *unused) { place(channel, samples, size, &(struct position){255, 255, 255, true}); }

int Mix_SetReverseStereo(int channel, int reversed) {
  if (mixer.layout.channels != 2) {
    SDL_SetError("Trying to reverse stereo on a non-stereo stream");
    return 0;
  }
  return reversed ? Mix_RegisterEffect(channel, reverse, NULL, NULL) : Mix_UnregisterEffect(channel, reverse);
}
