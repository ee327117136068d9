// <libintl.h> without catalogues. The settings are kept only so that a program can read them back.
#include "internal.h"
#include <libintl.h>
#include <stdlib.h>

__EMTERP_DEFAULT char *gettext(const char *text) { return (char *)text; }
__EMTERP_DEFAULT char *dgettext(const char *domain, const char *text) { return (char *)text; }
__EMTERP_DEFAULT char *dcgettext(const char *domain, const char *text, int category) { return (char *)text; }

static char *form(const char *one, const char *many, unsigned long n) { return (char *)(n == 1 ? one : many); }

__EMTERP_DEFAULT char *ngettext(const char *one, const char *many, unsigned long n) { return form(one, many, n); }
__EMTERP_DEFAULT char *dngettext(const char *domain, const char *one, const char *many, unsigned long n) { return form(one, many, n); }
__EMTERP_DEFAULT char *dcngettext(const char *domain, const char *one, const char *many, unsigned long n, int category) {
  return form(one, many, n);
}

// Sets a setting unless value is null, and returns it. The old text stays, since the program may hold it.
static char *update(char **setting, const char *value) {
  if (!value || (*setting && strcmp(*setting, value) == 0)) return *setting;
  char *copy = strdup(value);
  return copy ? *setting = copy : NULL;
}

__EMTERP_DEFAULT char *textdomain(const char *domain) {
  static char *current = "messages";
  return update(&current, domain && !*domain ? "messages" : domain);
}

static struct binding {
  struct binding *next;
  char *folder, *codeset, domain[];
} *bindings;

static struct binding *binding_of(const char *domain) {
  if (!domain || !*domain) return NULL;
  for (struct binding *b = bindings; b; b = b->next) {
    if (strcmp(b->domain, domain) == 0) return b;
  }
  struct binding *b = malloc(sizeof *b + strlen(domain) + 1);
  if (!b) return NULL;
  *b = (struct binding){bindings, "/usr/share/locale", NULL};
  strcpy(b->domain, domain);
  return bindings = b;
}

__EMTERP_DEFAULT char *bindtextdomain(const char *domain, const char *folder) {
  struct binding *b = binding_of(domain);
  return b ? update(&b->folder, folder) : NULL;
}

__EMTERP_DEFAULT char *bind_textdomain_codeset(const char *domain, const char *codeset) {
  struct binding *b = binding_of(domain);
  return b ? update(&b->codeset, codeset) : NULL;
}
