// The older names of aligned_alloc.
#include "internal.h"
#include <stdlib.h>

__EMTERP_DEFAULT void *memalign(size_t alignment, size_t size) {
  void *block = NULL;
  result(posix_memalign(&block, alignment < sizeof block ? sizeof block : alignment, size));
  return block;
}

__EMTERP_DEFAULT void *valloc(size_t size) { return memalign(sysconf(_SC_PAGESIZE), size); }
