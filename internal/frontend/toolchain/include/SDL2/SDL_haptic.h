/* There is no device with force feedback. */
#ifndef SDL_haptic_h_
#define SDL_haptic_h_
#include "SDL_joystick.h"
__EMTERP_BEGIN

typedef struct _SDL_Haptic SDL_Haptic;

#define SDL_HAPTIC_CONSTANT 0x1u
#define SDL_HAPTIC_SINE 0x2u
#define SDL_HAPTIC_LEFTRIGHT 0x4u
#define SDL_HAPTIC_TRIANGLE 0x8u
#define SDL_HAPTIC_SAWTOOTHUP 0x10u
#define SDL_HAPTIC_SAWTOOTHDOWN 0x20u
#define SDL_HAPTIC_RAMP 0x40u
#define SDL_HAPTIC_SPRING 0x80u
#define SDL_HAPTIC_DAMPER 0x100u
#define SDL_HAPTIC_INERTIA 0x200u
#define SDL_HAPTIC_FRICTION 0x400u
#define SDL_HAPTIC_CUSTOM 0x800u
#define SDL_HAPTIC_GAIN 0x1000u
#define SDL_HAPTIC_AUTOCENTER 0x2000u
#define SDL_HAPTIC_STATUS 0x4000u
#define SDL_HAPTIC_PAUSE 0x8000u
#define SDL_HAPTIC_POLAR 0
#define SDL_HAPTIC_CARTESIAN 1
#define SDL_HAPTIC_SPHERICAL 2
#define SDL_HAPTIC_STEERING_AXIS 3
#define SDL_HAPTIC_INFINITY 0xffffffffu

typedef struct SDL_HapticDirection {
  Uint8 type;
  Sint32 dir[3];
} SDL_HapticDirection;
typedef struct SDL_HapticConstant {
  Uint16 type;
  SDL_HapticDirection direction;
  Uint32 length;
  Uint16 delay, button, interval;
  Sint16 level;
  Uint16 attack_length, attack_level, fade_length, fade_level;
} SDL_HapticConstant;
typedef struct SDL_HapticPeriodic {
  Uint16 type;
  SDL_HapticDirection direction;
  Uint32 length;
  Uint16 delay, button, interval;
  Uint16 period;
  Sint16 magnitude, offset;
  Uint16 phase;
  Uint16 attack_length, attack_level, fade_length, fade_level;
} SDL_HapticPeriodic;
typedef struct SDL_HapticCondition {
  Uint16 type;
  SDL_HapticDirection direction;
  Uint32 length;
  Uint16 delay, button, interval;
  Uint16 right_sat[3], left_sat[3];
  Sint16 right_coeff[3], left_coeff[3];
  Uint16 deadband[3];
  Sint16 center[3];
} SDL_HapticCondition;
typedef struct SDL_HapticRamp {
  Uint16 type;
  SDL_HapticDirection direction;
  Uint32 length;
  Uint16 delay, button, interval;
  Sint16 start, end;
  Uint16 attack_length, attack_level, fade_length, fade_level;
} SDL_HapticRamp;
typedef struct SDL_HapticLeftRight {
  Uint16 type;
  Uint32 length;
  Uint16 large_magnitude, small_magnitude;
} SDL_HapticLeftRight;
typedef struct SDL_HapticCustom {
  Uint16 type;
  SDL_HapticDirection direction;
  Uint32 length;
  Uint16 delay, button, interval;
  Uint8 channels;
  Uint16 period, samples, *data;
  Uint16 attack_length, attack_level, fade_length, fade_level;
} SDL_HapticCustom;

typedef union SDL_HapticEffect {
  Uint16 type;
  SDL_HapticConstant constant;
  SDL_HapticPeriodic periodic;
  SDL_HapticCondition condition;
  SDL_HapticRamp ramp;
  SDL_HapticLeftRight leftright;
  SDL_HapticCustom custom;
} SDL_HapticEffect;

int SDL_NumHaptics(void);
int SDL_MouseIsHaptic(void);
int SDL_JoystickIsHaptic(SDL_Joystick *joystick);
const char *SDL_HapticName(int index);
int SDL_HapticOpened(int index);
SDL_Haptic *SDL_HapticOpen(int index);
SDL_Haptic *SDL_HapticOpenFromMouse(void);
SDL_Haptic *SDL_HapticOpenFromJoystick(SDL_Joystick *joystick);
void SDL_HapticClose(SDL_Haptic *haptic);
unsigned SDL_HapticQuery(SDL_Haptic *haptic);
int SDL_HapticIndex(SDL_Haptic *haptic);
int SDL_HapticNumAxes(SDL_Haptic *haptic);
int SDL_HapticNumEffects(SDL_Haptic *haptic);
int SDL_HapticNumEffectsPlaying(SDL_Haptic *haptic);
int SDL_HapticEffectSupported(SDL_Haptic *haptic, SDL_HapticEffect *effect);
int SDL_HapticNewEffect(SDL_Haptic *haptic, SDL_HapticEffect *effect);
int SDL_HapticUpdateEffect(SDL_Haptic *haptic, int id, SDL_HapticEffect *effect);
int SDL_HapticRunEffect(SDL_Haptic *haptic, int id, Uint32 times);
int SDL_HapticStopEffect(SDL_Haptic *haptic, int id);
void SDL_HapticDestroyEffect(SDL_Haptic *haptic, int id);
int SDL_HapticGetEffectStatus(SDL_Haptic *haptic, int id);
int SDL_HapticSetGain(SDL_Haptic *haptic, int gain);
int SDL_HapticSetAutocenter(SDL_Haptic *haptic, int strength);
int SDL_HapticPause(SDL_Haptic *haptic);
int SDL_HapticUnpause(SDL_Haptic *haptic);
int SDL_HapticStopAll(SDL_Haptic *haptic);
int SDL_HapticRumbleSupported(SDL_Haptic *haptic);
int SDL_HapticRumbleInit(SDL_Haptic *haptic);
int SDL_HapticRumblePlay(SDL_Haptic *haptic, float strength, Uint32 ms);
int SDL_HapticRumbleStop(SDL_Haptic *haptic);

__EMTERP_END
#endif
