#ifndef EMTERP_FEATURES_H
#define EMTERP_FEATURES_H
#include_next <features.h>

/* Strict ISO C leaves POSIX's names to the program. */
#if defined(_POSIX_SOURCE) || defined(_POSIX_C_SOURCE) || defined(_XOPEN_SOURCE) || defined(_GNU_SOURCE) || defined(_BSD_SOURCE)
#define __EMTERP_POSIX 1
#endif
#if defined(_XOPEN_SOURCE) || defined(_GNU_SOURCE) || defined(_BSD_SOURCE)
#define __EMTERP_XSI 1
#endif
#if defined(_GNU_SOURCE) || defined(_BSD_SOURCE)
#define __EMTERP_BSD 1
#endif

#endif
