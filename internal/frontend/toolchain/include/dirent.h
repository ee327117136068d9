/* Adds what older versions of wasi-libc leave out of <dirent.h>. */
#include_next <dirent.h>
#include <limits.h> /* as in glibc, where programs get NAME_MAX from it */

#ifndef DT_SOCK
#define DT_SOCK __WASI_FILETYPE_SOCKET_DGRAM
#endif
