/* The users: root, the guest, and nobody, who owns other users' host files. */
#ifndef EMTERP_PWD_H
#define EMTERP_PWD_H
#include <emterp.h>
#include <sys/types.h>
__EMTERP_BEGIN

struct passwd {
  char *pw_name, *pw_passwd;
  uid_t pw_uid;
  gid_t pw_gid;
  char *pw_gecos, *pw_dir, *pw_shell;
};

struct passwd *getpwuid(uid_t);
struct passwd *getpwnam(const char *);
int getpwuid_r(uid_t, struct passwd *, char *, size_t, struct passwd **);
int getpwnam_r(const char *, struct passwd *, char *, size_t, struct passwd **);
struct passwd *getpwent(void);
void setpwent(void);
void endpwent(void);

__EMTERP_END
#endif
