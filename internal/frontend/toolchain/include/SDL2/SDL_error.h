/* The message of a thread's last failure. */
#ifndef SDL_error_h_
#define SDL_error_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

int SDL_SetError(const char *format, ...) __attribute__((__format__(printf, 1, 2)));
const char *SDL_GetError(void);
char *SDL_GetErrorMsg(char *to, int size);
void SDL_ClearError(void);

typedef enum { SDL_ENOMEM, SDL_EFREAD, SDL_EFWRITE, SDL_EFSEEK, SDL_UNSUPPORTED, SDL_LASTERROR } SDL_errorcode;

int SDL_Error(SDL_errorcode code);
#define SDL_OutOfMemory() SDL_SetError("Out of memory")
#define SDL_Unsupported() SDL_SetError("That operation is not supported")
#define SDL_InvalidParamError(name) SDL_SetError("Parameter '%s' is invalid", (name))

__EMTERP_END
#endif
