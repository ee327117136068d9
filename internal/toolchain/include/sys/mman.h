/* Puts a check in front of wasi-libc's mmap, which only copies a file. */
#ifndef EMTERP_SYS_MMAN_H
#define EMTERP_SYS_MMAN_H
#include_next <sys/mman.h>
#include <emterp.h>
__EMTERP_BEGIN

void *mmap(void *, size_t, int, int, int, off_t) __asm__("__emterp_mmap");

__EMTERP_END
#endif
