// What the files of this library share.
//
// They replace wasi-libc's calls on paths. Every function in its posix.o, at_fdcwd.o and chdir.o that
// anything refers to must be defined here, or the linker brings those in and their versions win.
//
// The linker takes a whole file or none of it. Files that only some programs need are reached through
// weak references, so that a program that uses only ISO C's files imports nothing but WASI.
#include <emterp.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <wasi/api.h>

// A file that defines such a function is linked only for the sake of its others.
#define IF_LINKED __attribute__((__weak__))

enum { GUEST_ID = 1000, STRANGER_ID = 65534, MAX_DESCRIPTORS = 16384 };

// Turns one of WASI's error numbers, which are errno's, into a POSIX result.
static inline int result(int error) {
  if (error) errno = error;
  return error ? -1 : 0;
}

static inline int lookup_flags(int at_flags) { return at_flags & AT_SYMLINK_NOFOLLOW ? 0 : __WASI_LOOKUPFLAGS_SYMLINK_FOLLOW; }

// The descriptor of the working directory, which the program does not know of.
extern int __emterp_cwd;
// Whether that has left the root.
extern int __emterp_cwd_moved;

// Returns that descriptor, once it has moved to where the host wants the program to start.
int __emterp_working_directory(void);

// Returns the descriptor that a path starts from, and adjusts the path to it.
static inline int locate(int dir, const char **path) {
  int working = __emterp_working_directory();
  if (**path != '/') return dir == AT_FDCWD ? working : dir;
  if (!__emterp_cwd_moved) { // WASI itself has no absolute paths
    while (**path == '/') ++*path;
    if (!**path) *path = ".";
  }
  return working;
}

// The arguments of path_open that follow from open's flags.
struct open_request {
  int lookup, how, fd_flags;
  __wasi_rights_t rights;
};
int __emterp_decode_open(int flags, struct open_request *request);
int __emterp_finish_open(int error, int fd, int flags);

void __emterp_set_cloexec(int fd, int on);

const char *__emterp_program_name(void);
