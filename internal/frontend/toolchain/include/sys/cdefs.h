/* The macros that BSD's and GNU's sources take from this header. */
#ifndef _SYS_CDEFS_H
#define _SYS_CDEFS_H
#include <emterp.h>
#include <features.h>

#define __BEGIN_DECLS __EMTERP_BEGIN
#define __END_DECLS __EMTERP_END
#ifndef __P
#define __P(parameters) parameters
#endif
#ifndef __CONCAT
#define __CONCAT(a, b) a##b
#endif
#ifndef __STRING
#define __STRING(text) #text
#endif
#ifndef __THROW
#define __THROW
#endif
#ifndef __GNUC_PREREQ
#define __GNUC_PREREQ(major, minor) (__GNUC__ > (major) || (__GNUC__ == (major) && __GNUC_MINOR__ >= (minor)))
#endif

#endif
