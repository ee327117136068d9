/* Dynamic loading links, and always fails. */
#ifndef _DLFCN_H
#define _DLFCN_H
#include <emterp.h>
__EMTERP_BEGIN

#define RTLD_LOCAL 0
#define RTLD_LAZY 1
#define RTLD_NOW 2
#define RTLD_GLOBAL 256
#define RTLD_DEFAULT ((void *)0)

void *dlopen(const char *, int);
void *dlsym(void *, const char *);
int dlclose(void *);
char *dlerror(void);

__EMTERP_END
#endif
