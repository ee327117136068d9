/* Bindings between C and the Go program that runs it. */
#ifndef EMTERP_H
#define EMTERP_H

/* Declares a function that the Go host provides, as env.name:
     EMTERP_IMPORT(lookup) int lookup(const char *key); */
#define EMTERP_IMPORT(name) __attribute__((__import_module__("env"), __import_name__(#name)))

/* Keeps a function and exports it under its own name. */
#define EMSCRIPTEN_KEEPALIVE __attribute__((__used__))

/* These are for emterp's own headers and runtime. */
#define __EMTERP_BUILTIN(name) __attribute__((__import_module__("emterp"), __import_name__(#name)))
#define __EMTERP_UNSUPPORTED(why) __attribute__((__error__(why)))
/* A program's own definition takes the place of such a function. */
#define __EMTERP_DEFAULT __attribute__((__weak__))

#ifdef __cplusplus
#define __EMTERP_BEGIN extern "C" {
#define __EMTERP_END }
#else
#define __EMTERP_BEGIN
#define __EMTERP_END
#endif

__EMTERP_BEGIN
/* Counts the forks and restores that led to this copy of the program. When it has changed, other copies
   may hold the same memory: seed your own random generators again. */
__EMTERP_BUILTIN(copy_count) unsigned emterp_copy_count(void);
__EMTERP_END

#endif
