/* A guest sees no network interfaces. */
#ifndef EMTERP_NET_IF_H
#define EMTERP_NET_IF_H
#include <emterp.h>
#include <sys/socket.h>
__EMTERP_BEGIN

#define IF_NAMESIZE 16
#define IFNAMSIZ IF_NAMESIZE

unsigned if_nametoindex(const char *);
char *if_indextoname(unsigned, char *);

__EMTERP_END
#endif
