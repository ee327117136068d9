// The lists of effects: one for each channel, and one for the sum of all.
#include "mixer.h"

static struct effect **find_list(int channel) {
  if (channel == MIX_CHANNEL_POST) return &mixer.post_effects;
  return is_channel(channel) ? &mixer.channels[channel].effects : NULL;
}

struct effect **effects_of(int channel) {
  if (!require_mixer()) return NULL;
  if (!find_list(channel)) SDL_SetError("Invalid channel number");
  return find_list(channel);
}

// nth_effect looks the list up afresh, since an effect may change it.
static struct effect *nth_effect(int channel, int n) {
  struct effect *effect = find_list(channel) ? *find_list(channel) : NULL;
  while (effect && n--) effect = effect->next;
  return effect;
}

void apply_effects(int channel, void *samples, int size) {
  struct effect *effect;
  for (int n = 0; (effect = nth_effect(channel, n)); n++) effect->apply(channel, samples, size, effect->userdata);
}

static void remove_effect(int channel, struct effect **link) {
  struct effect effect = **link;
  free(*link);
  *link = effect.next;
  if (effect.done) effect.done(channel, effect.userdata);
}

void drop_effects(int channel) {
  while (nth_effect(channel, 0)) remove_effect(channel, find_list(channel));
}

int Mix_RegisterEffect(int channel, Mix_EffectFunc_t apply, Mix_EffectDone_t done, void *userdata) {
  REQUIRE(apply, 0);
  LOCK();
  struct effect **link = effects_of(channel);
  if (!link) return 0;
  while (*link) link = &(*link)->next;
  *link = malloc(sizeof **link);
  if (*link) **link = (struct effect){apply, done, userdata};
  else SDL_OutOfMemory();
  return *link != NULL;
}

int Mix_UnregisterEffect(int channel, Mix_EffectFunc_t apply) {
  LOCK();
  struct effect **link = effects_of(channel);
  if (!link) return 0;
  while (*link && (*link)->apply != apply) link = &(*link)->next;
  if (!*link) {
    SDL_SetError("No such effect registered");
    return 0;
  }
  remove_effect(channel, link);
  return 1;
}

int Mix_UnregisterAllEffects(int channel) {
  LOCK();
  if (!effects_of(channel)) return 0;
  drop_effects(channel);
  return 1;
}
