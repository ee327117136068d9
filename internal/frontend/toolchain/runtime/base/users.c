// Users and groups. The guest's name and home come from USER and HOME in its environment.
#include "internal.h"
#include <grp.h>
#include <pwd.h>
#include <stdlib.h>

static const unsigned ids[] = {0, GUEST_ID, STRANGER_ID};
enum { ACCOUNTS = sizeof ids / sizeof *ids, NO_ID = -1 };

static char *variable_or(const char *name, char *fallback) {
  char *value = getenv(name);
  return value && *value ? value : fallback;
}

// Returns null if there is no such user or group.
static char *name_of(unsigned id) { return id == GUEST_ID ? variable_or("USER", "user") : id == 0 ? "root" : id == STRANGER_ID ? "nobody" : NULL; }

static unsigned id_of(const char *name) {
  if (strcmp(name, name_of(GUEST_ID)) == 0) return GUEST_ID; // even if it is called root
  return strcmp(name, "root") == 0 ? 0 : strcmp(name, "nobody") == 0 ? STRANGER_ID : NO_ID;
}

static struct passwd *find_user(unsigned id, struct passwd *user) {
  static struct passwd shared;
  if (!name_of(id)) return NULL;
  if (!user) user = &shared;
  *user = (struct passwd){name_of(id), "x", id, id, name_of(id), id == GUEST_ID ? variable_or("HOME", "/") : "/", "/bin/sh"};
  return user;
}

static struct group *find_group(unsigned id, struct group *group) {
  static struct group shared;
  static char *no_members[1];
  if (!name_of(id)) return NULL;
  if (!group) group = &shared;
  *group = (struct group){name_of(id), "x", id, no_members};
  return group;
}

__EMTERP_DEFAULT struct passwd *getpwuid(uid_t id) { return find_user(id, NULL); }
__EMTERP_DEFAULT struct passwd *getpwnam(const char *name) { return find_user(id_of(name), NULL); }
__EMTERP_DEFAULT struct group *getgrgid(gid_t id) { return find_group(id, NULL); }
__EMTERP_DEFAULT struct group *getgrnam(const char *name) { return find_group(id_of(name), NULL); }

// Moves a string, which may lie in the environment, to the caller's buffer.
static int move_text(char **text, char **buffer, size_t *room) {
  size_t size = strlen(*text) + 1;
  if (size > *room) return 0;
  *text = memcpy(*buffer, *text, size);
  *buffer += size;
  *room -= size;
  return 1;
}

__EMTERP_DEFAULT int getpwuid_r(uid_t id, struct passwd *user, char *buffer, size_t size, struct passwd **found) {
  *found = NULL;
  if (!find_user(id, user)) return 0;
  if (!move_text(&user->pw_name, &buffer, &size) || !move_text(&user->pw_dir, &buffer, &size)) return ERANGE;
  user->pw_gecos = user->pw_name;
  *found = user;
  return 0;
}

__EMTERP_DEFAULT int getgrgid_r(gid_t id, struct group *group, char *buffer, size_t size, struct group **found) {
  *found = NULL;
  if (!find_group(id, group)) return 0;
  if (!move_text(&group->gr_name, &buffer, &size)) return ERANGE;
  *found = group;
  return 0;
}

__EMTERP_DEFAULT int getpwnam_r(const char *name, struct passwd *user, char *buffer, size_t size, struct passwd **found) {
  return getpwuid_r(id_of(name), user, buffer, size, found);
}

__EMTERP_DEFAULT int getgrnam_r(const char *name, struct group *group, char *buffer, size_t size, struct group **found) {
  return getgrgid_r(id_of(name), group, buffer, size, found);
}

static int next_user, next_group;

__EMTERP_DEFAULT struct passwd *getpwent(void) { return next_user < ACCOUNTS ? find_user(ids[next_user++], NULL) : NULL; }
__EMTERP_DEFAULT struct group *getgrent(void) { return next_group < ACCOUNTS ? find_group(ids[next_group++], NULL) : NULL; }
__EMTERP_DEFAULT void setpwent(void) { next_user = 0; }
__EMTERP_DEFAULT void endpwent(void) { next_user = 0; }
__EMTERP_DEFAULT void setgrent(void) { next_group = 0; }
__EMTERP_DEFAULT void endgrent(void) { next_group = 0; }

__EMTERP_DEFAULT char *getlogin(void) { return name_of(GUEST_ID); }
__EMTERP_DEFAULT int getlogin_r(char *buffer, size_t size) { return strlcpy(buffer, name_of(GUEST_ID), size) < size ? 0 : ERANGE; }
