// There are no other processes, but a program that starts them only now and then should still link.
#include "internal.h"
#include <sys/wait.h>

__EMTERP_DEFAULT pid_t fork(void) { return result(ENOSYS); }
__EMTERP_DEFAULT pid_t vfork(void) { return result(ENOSYS); }
__EMTERP_DEFAULT int daemon(int keep_directory, int keep_streams) { return result(ENOSYS); }

__EMTERP_DEFAULT int execl(const char *path, const char *argument, ...) { return result(ENOSYS); }
__EMTERP_DEFAULT int execle(const char *path, const char *argument, ...) { return result(ENOSYS); }
__EMTERP_DEFAULT int execlp(const char *name, const char *argument, ...) { return result(ENOSYS); }
__EMTERP_DEFAULT int execv(const char *path, char *const arguments[]) { return result(ENOSYS); }
__EMTERP_DEFAULT int execvp(const char *name, char *const arguments[]) { return result(ENOSYS); }
__EMTERP_DEFAULT int execve(const char *path, char *const arguments[], char *const variables[]) { return result(ENOSYS); }
__EMTERP_DEFAULT int execvpe(const char *name, char *const arguments[], char *const variables[]) { return result(ENOSYS); }
__EMTERP_DEFAULT int fexecve(int fd, char *const arguments[], char *const variables[]) { return result(ENOSYS); }

__EMTERP_DEFAULT pid_t wait(int *status) { return result(ENOSYS); }
__EMTERP_DEFAULT pid_t waitpid(pid_t pid, int *status, int flags) { return result(ENOSYS); }
__EMTERP_DEFAULT int waitid(idtype_t type, id_t id, siginfo_t *info, int flags) { return result(ENOSYS); }
__EMTERP_DEFAULT pid_t wait3(int *status, int flags, struct rusage *used) { return result(ENOSYS); }
__EMTERP_DEFAULT pid_t wait4(pid_t pid, int *status, int flags, struct rusage *used) { return result(ENOSYS); }
