// The devices that this machine lacks: force feedback, sensors and touch.
#include "internal.h"

static int no_haptic(void) { return SDL_SetError("There are 0 haptic devices available"); }
static int no_sensor(void) { return SDL_SetError("There are 0 sensors available"); }
static int no_touch(void) { return SDL_SetError("There are 0 touch devices available"); }

int SDL_NumHaptics(void) { return 0; }
int SDL_MouseIsHaptic(void) { return 0; }
int SDL_JoystickIsHaptic(SDL_Joystick *joystick) { return 0; }
const char *SDL_HapticName(int index) { return null_after(no_haptic()); }
int SDL_HapticOpened(int index) { return 0; }
SDL_Haptic *SDL_HapticOpen(int index) { return null_after(no_haptic()); }
SDL_Haptic *SDL_HapticOpenFromMouse(void) { return null_after(no_haptic()); }
SDL_Haptic *SDL_HapticOpenFromJoystick(SDL_Joystick *joystick) { return null_after(no_haptic()); }
void SDL_HapticClose(SDL_Haptic *haptic) {}
unsigned SDL_HapticQuery(SDL_Haptic *haptic) { return zero_after(no_haptic()); }
int SDL_HapticIndex(SDL_Haptic *haptic) { return no_haptic(); }
int SDL_HapticNumAxes(SDL_Haptic *haptic) { return no_haptic(); }
int SDL_HapticNumEffects(SDL_Haptic *haptic) { return no_haptic(); }
int SDL_HapticNumEffectsPlaying(SDL_Haptic *haptic) { return no_haptic(); }
int SDL_HapticEffectSupported(SDL_Haptic *haptic, SDL_HapticEffect *effect) { return no_haptic(); }
int SDL_HapticNewEffect(SDL_Haptic *haptic, SDL_HapticEffect *effect) { return no_haptic(); }
int SDL_HapticUpdateEffect(SDL_Haptic *haptic, int id, SDL_HapticEffect *effect) { return no_haptic(); }
int SDL_HapticRunEffect(SDL_Haptic *haptic, int id, Uint32 times) { return no_haptic(); }
int SDL_HapticStopEffect(SDL_Haptic *haptic, int id) { return no_haptic(); }
void SDL_HapticDestroyEffect(SDL_Haptic *haptic, int id) {}
int SDL_HapticGetEffectStatus(SDL_Haptic *haptic, int id) { return no_haptic(); }
int SDL_HapticSetGain(SDL_Haptic *haptic, int gain) { return no_haptic(); }
int SDL_HapticSetAutocenter(SDL_Haptic *haptic, int strength) { return no_haptic(); }
int SDL_HapticPause(SDL_Haptic *haptic) { return no_haptic(); }
int SDL_HapticUnpause(SDL_Haptic *haptic) { return no_haptic(); }
int SDL_HapticStopAll(SDL_Haptic *haptic) { return no_haptic(); }
int SDL_HapticRumbleSupported(SDL_Haptic *haptic) { return no_haptic(); }
int SDL_HapticRumbleInit(SDL_Haptic *haptic) { return no_haptic(); }
int SDL_HapticRumblePlay(SDL_Haptic *haptic, float strength, Uint32 ms) { return no_haptic(); }
int SDL_HapticRumbleStop(SDL_Haptic *haptic) { return no_haptic(); }

int SDL_NumSensors(void) { return 0; }
void SDL_SensorUpdate(void) {}
const char *SDL_SensorGetDeviceName(int index) { return null_after(no_sensor()); }
SDL_SensorType SDL_SensorGetDeviceType(int index) { return no_sensor(); }
SDL_SensorID SDL_SensorGetDeviceInstanceID(int index) { return no_sensor(); }
SDL_Sensor *SDL_SensorOpen(int index) { return null_after(no_sensor()); }
SDL_Sensor *SDL_SensorFromInstanceID(SDL_SensorID id) { return null_after(no_sensor()); }
const char *SDL_SensorGetName(SDL_Sensor *sensor) { return null_after(no_sensor()); }
SDL_SensorType SDL_SensorGetType(SDL_Sensor *sensor) { return no_sensor(); }
SDL_SensorID SDL_SensorGetInstanceID(SDL_Sensor *sensor) { return no_sensor(); }
int SDL_SensorGetData(SDL_Sensor *sensor, float *data, int count) { return no_sensor(); }
void SDL_SensorClose(SDL_Sensor *sensor) {}

int SDL_GetNumTouchDevices(void) { return 0; }
SDL_TouchID SDL_GetTouchDevice(int index) { return zero_after(no_touch()); }
const char *SDL_GetTouchName(int index) { return null_after(no_touch()); }
SDL_TouchDeviceType SDL_GetTouchDeviceType(SDL_TouchID device) { return no_touch(); }
int SDL_GetNumTouchFingers(SDL_TouchID device) { return zero_after(no_touch()); }
SDL_Finger *SDL_GetTouchFinger(SDL_TouchID device, int index) { return null_after(no_touch()); }
int SDL_RecordGesture(SDL_TouchID device) { return device < 0; } // a negative one means all that there are
int SDL_SaveAllDollarTemplates(SDL_RWops *stream) { return 0; }
int SDL_SaveDollarTemplate(SDL_GestureID gesture, SDL_RWops *stream) { return SDL_SetError("Unknown gesture"); }
int SDL_LoadDollarTemplates(SDL_TouchID device, SDL_RWops *stream) { return no_touch(); }
