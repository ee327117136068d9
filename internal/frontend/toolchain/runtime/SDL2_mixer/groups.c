// Groups of channels. Tag -1 is no group where it is given, and every channel where it is asked about.
#include "mixer.h"

#define EACH_MEMBER(i, tag) \
  for (int i = 0; is_channel(i); i++) \
    if (tag == -1 || mixer.channels[i].group == tag)

int Mix_GroupChannel(int channel, int tag) {
  if (is_channel(channel)) mixer.channels[channel].group = tag;
  return is_channel(channel);
}

int Mix_GroupChannels(int first, int last, int tag) {
  int count = 0;
  for (int i = SDL_max(first, 0); i <= last && is_channel(i); i++) count += Mix_GroupChannel(i, tag);
  return count;
}

int Mix_GroupAvailable(int tag) {
  EACH_MEMBER(i, tag) if (!mixer.channels[i].playing) return i;
  return -1;
}

int Mix_GroupCount(int tag) {
  int count = 0;
  EACH_MEMBER(i, tag) count++;
  return count;
}

static int find_by_age(int tag, bool oldest) {
  int found = -1;
  EACH_MEMBER(i, tag) {
    if (mixer.channels[i].playing && (found < 0 || (mixer.channels[i].order < mixer.channels[found].order) == oldest)) found = i;
  }
  return found;
}

int Mix_GroupOldest(int tag) { return find_by_age(tag, true); }
int Mix_GroupNewer(int tag) { return find_by_age(tag, false); }

int Mix_HaltGroup(int tag) {
  for (int i = 0; is_channel(i); i++)
    if (mixer.channels[i].group == tag) Mix_HaltChannel(i);
  return 0;
}

int Mix_FadeOutGroup(int tag, int ms) {
  int count = 0;
  for (int i = 0; is_channel(i); i++)
    if (mixer.channels[i].group == tag) count += Mix_FadeOutChannel(i, ms);
  return count;
}
