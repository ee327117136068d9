/* Replaces wasi-libc's struct, which lacks the path. */
#ifndef EMTERP_STRUCT_SOCKADDR_UN_H
#define EMTERP_STRUCT_SOCKADDR_UN_H
#include <__typedef_sa_family_t.h>

struct sockaddr_un {
  sa_family_t sun_family;
  char sun_path[108];
};

#endif
