// Calls a main that returns nothing or takes the environment, which would trap if libc called it.
// It is compiled for each such program, with that main's SYMBOL, PARAMS and RESULTS as macros.
#include <stdlib.h>
#include <sysexits.h>
#include <wasi/api.h>

extern char **environ;

#if RESULTS
#define RESULT int
#define STATUS(call) call
#else
#define RESULT void
#define STATUS(call) (call, 0)
#endif

#if PARAMS == 0
RESULT odd_main(void) __asm__(SYMBOL);
int __main_void(void) { return STATUS(odd_main()); }
#else

#if PARAMS == 1
RESULT odd_main(int) __asm__(SYMBOL);
#define CALL odd_main(argc)
#elif PARAMS == 2
RESULT odd_main(int, char **) __asm__(SYMBOL);
#define CALL odd_main(argc, argv)
#else
RESULT odd_main(int, char **, char **) __asm__(SYMBOL);
#define CALL odd_main(argc, argv, environ)
#endif

int __main_void(void) {
  size_t argc, size;
  if (__wasi_args_sizes_get(&argc, &size) != 0) _Exit(EX_OSERR);
  char **argv = calloc(argc + 1, sizeof *argv), *text = malloc(size);
  if (!argv || !text || __wasi_args_get((uint8_t **)argv, (uint8_t *)text) != 0) _Exit(EX_OSERR);
  return STATUS(CALL);
}
#endif
