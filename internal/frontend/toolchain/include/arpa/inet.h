/* Adds the older conversions to wasi-libc's <arpa/inet.h>. */
#ifndef EMTERP_ARPA_INET_H
#define EMTERP_ARPA_INET_H
#include_next <arpa/inet.h>
#include <emterp.h>
__EMTERP_BEGIN

in_addr_t inet_addr(const char *);
char *inet_ntoa(struct in_addr);

__EMTERP_END
#endif
