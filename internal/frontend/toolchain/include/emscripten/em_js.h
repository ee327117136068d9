/* Functions written in JavaScript. Each is an import whose name is its code, which emterp compile puts into a page or an ES module. */
#ifndef EMTERP_EM_JS_H
#define EMTERP_EM_JS_H
#include <emterp.h>

/* Another file can call the function by a plain declaration, since the module is env and the pointer makes this file mention it.
   The pointer also keeps it for other JavaScript to call. */
#define __EMTERP_JS(kind, result, name, parameters, code) \
  __EMTERP_BEGIN __attribute__((__import_module__("env"), __import_name__(kind " " #name #parameters ":" code))) result name parameters; \
  __attribute__((__weak__, __used__)) void (*__emterp_js_##name)(void) = (void (*)(void))name; \
  __EMTERP_END

#define EM_JS(result, name, parameters, ...) __EMTERP_JS("emterp.js", result, name, parameters, #__VA_ARGS__)
#define EM_ASYNC_JS(result, name, parameters, ...) __EMTERP_JS("emterp.async_js", result, name, parameters, #__VA_ARGS__)
/* Every helper is always in scope. */
#define EM_JS_DEPS(tag, names)

#endif
