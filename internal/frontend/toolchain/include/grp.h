/* The groups: one for each user of <pwd.h>. */
#ifndef EMTERP_GRP_H
#define EMTERP_GRP_H
#include <emterp.h>
#include <sys/types.h>
__EMTERP_BEGIN

struct group {
  char *gr_name, *gr_passwd;
  gid_t gr_gid;
  char **gr_mem;
};

struct group *getgrgid(gid_t);
struct group *getgrnam(const char *);
int getgrgid_r(gid_t, struct group *, char *, size_t, struct group **);
int getgrnam_r(const char *, struct group *, char *, size_t, struct group **);
struct group *getgrent(void);
void setgrent(void);
void endgrent(void);
int setgroups(size_t, const gid_t *);
int initgroups(const char *, gid_t);

__EMTERP_END
#endif
