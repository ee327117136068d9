/* There is no sensor. */
#ifndef SDL_sensor_h_
#define SDL_sensor_h_
#include "SDL_error.h"
__EMTERP_BEGIN

typedef struct _SDL_Sensor SDL_Sensor;
typedef Sint32 SDL_SensorID;

typedef enum {
  SDL_SENSOR_INVALID = -1, SDL_SENSOR_UNKNOWN, SDL_SENSOR_ACCEL, SDL_SENSOR_GYRO, SDL_SENSOR_ACCEL_L, SDL_SENSOR_GYRO_L,
  SDL_SENSOR_ACCEL_R, SDL_SENSOR_GYRO_R
} SDL_SensorType;

#define SDL_STANDARD_GRAVITY 9.80665f

int SDL_NumSensors(void);
void SDL_SensorUpdate(void);
const char *SDL_SensorGetDeviceName(int index);
SDL_SensorType SDL_SensorGetDeviceType(int index);
SDL_SensorID SDL_SensorGetDeviceInstanceID(int index);
SDL_Sensor *SDL_SensorOpen(int index);
SDL_Sensor *SDL_SensorFromInstanceID(SDL_SensorID id);
const char *SDL_SensorGetName(SDL_Sensor *sensor);
SDL_SensorType SDL_SensorGetType(SDL_Sensor *sensor);
SDL_SensorID SDL_SensorGetInstanceID(SDL_Sensor *sensor);
int SDL_SensorGetData(SDL_Sensor *sensor, float *data, int count);
void SDL_SensorClose(SDL_Sensor *sensor);

__EMTERP_END
#endif
