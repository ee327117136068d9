/* Adds what older versions of wasi-libc leave out of <dirent.h>. */
#include_next <dirent.h>

#ifndef DT_SOCK
#define DT_SOCK __WASI_FILETYPE_SOCKET_DGRAM
#endif
