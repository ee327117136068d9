// Advice about memory. A guest cannot tell the host what to keep in RAM.
#include "internal.h"
#include <sys/mman.h>

__EMTERP_DEFAULT int posix_madvise(void *start, size_t size, int advice) { return advice >= 0 && advice <= 4 ? 0 : EINVAL; }

// Linux's advice beyond the first four is not a hint: MADV_DONTNEED clears the memory.
__EMTERP_DEFAULT int madvise(void *start, size_t size, int advice) { return result(advice >= 0 && advice <= 3 ? 0 : EINVAL); }

__EMTERP_DEFAULT int mlock(const void *start, size_t size) { return result(EPERM); }
__EMTERP_DEFAULT int mlockall(int flags) { return result(EPERM); }
__EMTERP_DEFAULT int munlock(const void *start, size_t size) { return 0; }
__EMTERP_DEFAULT int munlockall(void) { return 0; }
