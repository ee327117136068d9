/* libc has one errno. emterp gives each thread its own value of it, at one address. */
#ifndef __wasilibc___errno_h
#define __wasilibc___errno_h
#include <emterp.h>
__EMTERP_BEGIN

extern int errno;
#define errno errno

__EMTERP_END
#endif
