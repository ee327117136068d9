/* Messages. No catalogues are read, so each comes back untranslated, as in the C locale. */
#ifndef _LIBINTL_H
#define _LIBINTL_H
#include <emterp.h>
#include <locale.h>
__EMTERP_BEGIN

#define __EMTERP_MESSAGE(n) __attribute__((__format_arg__(n)))
char *gettext(const char *) __EMTERP_MESSAGE(1);
char *dgettext(const char *, const char *) __EMTERP_MESSAGE(2);
char *dcgettext(const char *, const char *, int) __EMTERP_MESSAGE(2);
char *ngettext(const char *, const char *, unsigned long) __EMTERP_MESSAGE(1) __EMTERP_MESSAGE(2);
char *dngettext(const char *, const char *, const char *, unsigned long) __EMTERP_MESSAGE(2) __EMTERP_MESSAGE(3);
char *dcngettext(const char *, const char *, const char *, unsigned long, int) __EMTERP_MESSAGE(2) __EMTERP_MESSAGE(3);
char *textdomain(const char *);
char *bindtextdomain(const char *, const char *);
char *bind_textdomain_codeset(const char *, const char *);

__EMTERP_END
#endif
