// Mappings, as blocks of the heap. A shared mapping of a file is a copy that follows the program's writes.
#include "internal.h"
#include <stdlib.h>
#include <sys/mman.h>

// A mapping starts on one of WebAssembly's pages and may be used up to the next. It is accounted for
// in the smaller pages that many programs take for granted.
enum { WASM_PAGE = 65536, PAGE = 4096 };

// One allocation, which lasts as long as any part of it is mapped.
struct block {
  char *memory;
  int parts;
};

struct mapping {
  struct mapping *next;
  struct block *block;
  char *start, *end;
  // Of a shared mapping of a file:
  int follows_file;
  uint64_t device, inode;
  off_t offset;
};

static struct mapping *mappings;
static int followers;

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) & -unit; }

static void *fail(int error) {
  errno = error;
  return MAP_FAILED;
}

static void add(struct mapping *mapping) {
  mapping->next = mappings;
  mappings = mapping;
  mapping->block->parts++;
  followers += mapping->follows_file;
}

static void release(struct block *block) {
  if (--block->parts > 0) return;
  free(block->memory);
  free(block);
}

// Cuts in two the mapping that an address lies inside.
static int split_at(char *address) {
  for (struct mapping *m = mappings; m; m = m->next) {
    if (address <= m->start || address >= m->end) continue;
    struct mapping *rest = malloc(sizeof *rest);
    if (!rest) return -1;
    *rest = *m;
    rest->start = m->end = address;
    rest->offset += address - m->start;
    add(rest);
    break;
  }
  return 0;
}

static int is_range(const void *start, size_t size) {
  return (uintptr_t)start % PAGE == 0 && size <= SIZE_MAX - WASM_PAGE && (uintptr_t)start <= SIZE_MAX - WASM_PAGE - size;
}

__EMTERP_DEFAULT int munmap(void *address, size_t size) {
  if (size == 0 || !is_range(address, size)) return result(EINVAL);
  char *start = address, *end = start + round_up(size, PAGE);
  if (split_at(start) || split_at(end)) return -1;
  for (struct mapping **link = &mappings; *link;) {
    struct mapping *m = *link;
    if (m->start < start || m->end > end) {
      link = &m->next;
      continue;
    }
    *link = m->next;
    followers -= m->follows_file;
    release(m->block);
    free(m);
  }
  return 0;
}

// Returns the block of a range that is mapped throughout and lies in one block, or NULL.
static struct block *block_of(char *start, size_t size) {
  struct block *block = NULL;
  size_t covered = 0;
  for (struct mapping *m = mappings; m; m = m->next) {
    char *from = m->start > start ? m->start : start, *to = m->end < start + size ? m->end : start + size;
    if (from >= to) continue;
    if (block && block != m->block) return NULL;
    block = m->block;
    covered += to - from;
  }
  return covered == size ? block : NULL;
}

static int check_file(int fd, int protection, int shared, __wasi_filestat_t *file) {
  int flags = fcntl(fd, F_GETFL);
  if (flags < 0 || __wasi_fd_filestat_get(fd, file)) return EBADF;
  if (!(flags & O_RDONLY) || (shared && protection & PROT_WRITE && !(flags & O_WRONLY))) return EACCES;
  // Writes to a shared mapping would never reach the file.
  return file->filetype != __WASI_FILETYPE_REGULAR_FILE || (shared && protection & PROT_WRITE) ? ENODEV : 0;
}

// Fills memory with a file's contents, if there is a file, and then with zeros.
static int fill(char *start, size_t size, int fd, off_t offset) {
  size_t done = 0;
  while (fd >= 0 && done < size) {
    ssize_t count = pread(fd, start + done, size - done < 1 << 30 ? size - done : 1 << 30, offset + done);
    if (count < 0) return -1;
    if (count == 0) break;
    done += count;
  }
  memset(start + done, 0, size - done);
  return 0;
}

// The next two return a block with one part counted, which the caller must release.
static struct block *new_block(size_t size) {
  struct block *block = malloc(sizeof *block);
  char *memory = aligned_alloc(WASM_PAGE, size);
  if (block && memory) {
    *block = (struct block){memory, 1};
    return block;
  }
  free(block);
  free(memory);
  return NULL;
}

// MAP_FIXED can only replace what is mapped: all other memory is the heap's.
static struct block *take_over(char *start, size_t size) {
  struct block *block = block_of(start, size);
  if (!block) return NULL;
  block->parts++;
  if (munmap(start, size) == 0) return block;
  release(block);
  return NULL;
}

__EMTERP_DEFAULT void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset) {
  int shared = flags & MAP_SHARED, fixed = flags & MAP_FIXED, anonymous = flags & MAP_ANONYMOUS;
  if (size == 0 || !(flags & (MAP_SHARED | MAP_PRIVATE)) || offset < 0 || offset % PAGE) return fail(EINVAL);
  if (fixed && (uintptr_t)address % PAGE) return fail(EINVAL);
  if (!is_range(fixed ? address : NULL, size) || flags & MAP_FIXED_NOREPLACE) return fail(ENOMEM);
  if (protection & PROT_EXEC) return fail(ENOTSUP);
  __wasi_filestat_t file = {0};
  int error = anonymous ? 0 : check_file(fd, protection, shared, &file);
  if (error) return fail(error);

  size_t usable = round_up(size, fixed ? PAGE : WASM_PAGE);
  struct mapping *m = malloc(sizeof *m);
  struct block *block = !m ? NULL : fixed ? take_over(address, usable) : new_block(usable);
  if (!block) {
    free(m);
    return fail(ENOMEM);
  }
  char *start = fixed ? address : block->memory;
  if (fill(start, usable, anonymous ? -1 : fd, offset) == 0) {
    *m = (struct mapping){NULL, block, start, start + round_up(size, PAGE), shared && !anonymous, file.dev, file.ino, offset};
    add(m);
  } else {
    free(m);
    start = MAP_FAILED;
  }
  release(block);
  return start;
}

static int is_follower(const struct mapping *m, const __wasi_filestat_t *file) {
  return m->follows_file && m->device == file->dev && m->inode == file->ino;
}

// Gives the followers of a file its new bytes from one offset to another. Null data is zeros.
static void update(const __wasi_filestat_t *file, off_t start, off_t end, const char *data) {
  for (struct mapping *m = mappings; m; m = m->next) {
    off_t from = start > m->offset ? start : m->offset;
    off_t to = end - m->offset < m->end - m->start ? end : m->offset + (m->end - m->start);
    if (!is_follower(m, file) || from >= to) continue;
    if (data) {
      memmove(m->start + (from - m->offset), data + (from - start), to - from);
    } else {
      memset(m->start + (from - m->offset), 0, to - from);
    }
  }
}

void __emterp_mapped_write(int fd, const struct iovec *vectors, size_t size, off_t offset) {
  __wasi_filestat_t file;
  if (!followers || __wasi_fd_filestat_get(fd, &file) || file.filetype != __WASI_FILETYPE_REGULAR_FILE) return;
  if (fcntl(fd, F_GETFL) & O_APPEND) {
    offset = file.size - size;
  } else if (offset < 0) {
    offset = lseek(fd, 0, SEEK_CUR) - size;
  }
  for (; size > 0; vectors++) {
    size_t length = vectors->iov_len < size ? vectors->iov_len : size;
    update(&file, offset, offset + length, vectors->iov_base);
    offset += length;
    size -= length;
  }
}

void __emterp_mapped_resize(int fd) {
  __wasi_filestat_t file;
  if (followers && __wasi_fd_filestat_get(fd, &file) == 0) update(&file, file.size, INT64_MAX, NULL);
}

// All memory can be read and written, so access can be granted but not taken away.
__EMTERP_DEFAULT int mprotect(void *address, size_t size, int protection) {
  if (!is_range(address, size)) return result(EINVAL);
  if (protection != (PROT_READ | PROT_WRITE)) return result(ENOTSUP);
  for (struct mapping *m = mappings; m; m = m->next) {
    if (m->follows_file && m->start < (char *)address + size && m->end > (char *)address) return result(EACCES);
  }
  return 0;
}

// No mapping ever has anything to write back.
__EMTERP_DEFAULT int msync(void *address, size_t size, int flags) {
  if (!is_range(address, size)) return result(EINVAL);
  return result(size == 0 || block_of(address, 1) ? 0 : ENOMEM);
}
