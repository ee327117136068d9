// One lock serves all streams. stdio itself needs none, since threads do not switch inside it.
#include <stdio.h>

#include "thread.h"

static pthread_mutex_t streams = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

__EMTERP_DEFAULT void flockfile(FILE *stream) { pthread_mutex_lock(&streams); }
__EMTERP_DEFAULT int ftrylockfile(FILE *stream) { return pthread_mutex_trylock(&streams); }
__EMTERP_DEFAULT void funlockfile(FILE *stream) { pthread_mutex_unlock(&streams); }
