/* The part of Emscripten's API that emterp has. */
#ifndef EMTERP_EMSCRIPTEN_H
#define EMTERP_EMSCRIPTEN_H
#include <emscripten/em_asm.h>
#include <emscripten/em_js.h>
#include <emterp.h>
#include <stdio.h>
#include <stdlib.h>
__EMTERP_BEGIN

#define EM_BOOL int
#define EM_TRUE 1
#define EM_FALSE 0

typedef void (*em_callback_func)(void);
typedef void (*em_arg_callback_func)(void *arg);
typedef void (*em_str_callback_func)(const char *file);
typedef void (*em_async_wget_onload_func)(void *arg, void *data, int size);
typedef void (*em_idb_onload_func)(void *arg, void *data, int size);
typedef void (*em_idb_exists_func)(void *arg, int exists);

EMTERP_IMPORT(emscripten_sleep) void emscripten_sleep(unsigned int ms);
#define emscripten_sleep_with_yield emscripten_sleep
EMTERP_IMPORT(emscripten_get_now) double emscripten_get_now(void);
void emscripten_force_exit(int status) __attribute__((__noreturn__));
void emscripten_exit_with_live_runtime(void) __attribute__((__noreturn__));

void emscripten_async_call(em_arg_callback_func func, void *arg, int ms);
void emscripten_set_main_loop(em_callback_func func, int fps, int simulate_infinite_loop);
void emscripten_set_main_loop_arg(em_arg_callback_func func, void *arg, int fps, int simulate_infinite_loop);
EMTERP_IMPORT(emscripten_cancel_main_loop) void emscripten_cancel_main_loop(void);
EMTERP_IMPORT(emscripten_pause_main_loop) void emscripten_pause_main_loop(void);
EMTERP_IMPORT(emscripten_resume_main_loop) void emscripten_resume_main_loop(void);

int emscripten_wget(const char *url, const char *file);
void emscripten_wget_data(const char *url, void **data, int *size, int *error);
void emscripten_async_wget(const char *url, const char *file, em_str_callback_func onload, em_str_callback_func onerror);
void emscripten_async_wget_data(const char *url, void *arg, em_async_wget_onload_func onload, em_arg_callback_func onerror);

void emscripten_idb_load(const char *db, const char *key, void **data, int *size, int *error);
void emscripten_idb_store(const char *db, const char *key, void *data, int size, int *error);
void emscripten_idb_delete(const char *db, const char *key, int *error);
void emscripten_idb_exists(const char *db, const char *key, int *exists, int *error);
void emscripten_idb_clear(const char *db, int *error);
void emscripten_idb_async_load(const char *db, const char *key, void *arg, em_idb_onload_func onload, em_arg_callback_func onerror);
void emscripten_idb_async_store(const char *db, const char *key, void *data, int size, void *arg, em_arg_callback_func onstore,
                                em_arg_callback_func onerror);
void emscripten_idb_async_delete(const char *db, const char *key, void *arg, em_arg_callback_func ondelete, em_arg_callback_func onerror);
void emscripten_idb_async_exists(const char *db, const char *key, void *arg, em_idb_exists_func oncheck, em_arg_callback_func onerror);
void emscripten_idb_async_clear(const char *db, void *arg, em_arg_callback_func onclear, em_arg_callback_func onerror);

typedef void *emscripten_coroutine;
emscripten_coroutine emscripten_coroutine_create(em_arg_callback_func func, void *arg, int stack_size);
int emscripten_coroutine_next(emscripten_coroutine coroutine);
void emscripten_yield(void);

/* For conservative garbage collectors: the C stack in use, and a copy of the locals that are not on it. */
typedef void (*em_scan_func)(void *begin, void *end);
void emscripten_scan_stack(em_scan_func func);
void emscripten_scan_registers(em_scan_func func);

/* These need a browser or Node, and eval. The text that the last returns lasts until its next call. */
void emscripten_run_script(const char *script);
int emscripten_run_script_int(const char *script);
char *emscripten_run_script_string(const char *script);

__EMTERP_END
#endif
