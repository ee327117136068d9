/* Adds getrandom to wasi-libc's <sys/random.h>. */
#ifndef EMTERP_SYS_RANDOM_H
#define EMTERP_SYS_RANDOM_H
#include_next <sys/random.h>
#include <emterp.h>
#include <sys/types.h>
__EMTERP_BEGIN

#define GRND_NONBLOCK 1
#define GRND_RANDOM 2

ssize_t getrandom(void *, size_t, unsigned);

__EMTERP_END
#endif
