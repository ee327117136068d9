// Prints what the pads of pads.txt do, until the window is closed. The first is opened as a controller, the others as joysticks.
#include <SDL.h>
#include <assert.h>

int main(void) {
  assert(SDL_NumJoysticks() == 0);
  SDL_Init(SDL_INIT_GAMECONTROLLER);
  SDL_UpdateWindowSurface(SDL_CreateWindow("", 0, 0, 1, 1, SDL_WINDOW_HIDDEN));
  printf("%d at the start\n", SDL_NumJoysticks());
  SDL_GameController *controller = SDL_GameControllerOpen(0);
  assert(controller && !SDL_GameControllerOpen(2) && !SDL_JoystickOpen(-1));
  assert(strstr(SDL_GameControllerMapping(controller), ",start:b6,"));
  assert(SDL_GameControllerGetBindForButton(controller, SDL_CONTROLLER_BUTTON_DPAD_LEFT).value.hat.hat_mask == SDL_HAT_LEFT);
  for (SDL_Event e; SDL_WaitEvent(&e) && e.type != SDL_WINDOWEVENT;) {
    printf("%d ", e.common.timestamp);
    switch (e.type) {
    case SDL_JOYDEVICEADDED: printf("joystick %d has id %d\n", e.jdevice.which, SDL_JoystickInstanceID(SDL_JoystickOpen(e.jdevice.which))); break;
    case SDL_JOYDEVICEREMOVED: printf("joystick id %d attached %d\n", e.jdevice.which, SDL_JoystickGetAttached(SDL_JoystickFromInstanceID(e.jdevice.which))); break;
    case SDL_JOYAXISMOTION: printf("id %d axis %d at %d\n", e.jaxis.which, e.jaxis.axis, e.jaxis.value); break;
    case SDL_JOYHATMOTION: printf("id %d hat %d\n", e.jhat.which, e.jhat.value); break;
    case SDL_JOYBUTTONDOWN:
    case SDL_JOYBUTTONUP: printf("id %d button %d state %d\n", e.jbutton.which, e.jbutton.button, e.jbutton.state); break;
    case SDL_CONTROLLERDEVICEADDED: printf("controller %d added\n", e.cdevice.which); break;
    case SDL_CONTROLLERDEVICEREMOVED: printf("controller id %d removed\n", e.cdevice.which); break;
    case SDL_CONTROLLERAXISMOTION:
      printf("%s at %d\n", SDL_GameControllerGetStringForAxis(e.caxis.axis), SDL_GameControllerGetAxis(controller, e.caxis.axis));
      break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
      printf("%s held %d\n", SDL_GameControllerGetStringForButton(e.cbutton.button), SDL_GameControllerGetButton(controller, e.cbutton.button));
      break;
    }
  }
  SDL_Quit();
  assert(!SDL_GameControllerName(controller) && SDL_JoystickNumAxes((SDL_Joystick *)&controller) == -1);
}
