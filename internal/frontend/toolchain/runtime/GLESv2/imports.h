// The imports that internal/browser/runtime/imports/gl*.js serve.
#pragma once
#define GL_GLEXT_PROTOTYPES
#include <GLES2/gl2ext.h>

#define GL_IMPORT(name) __attribute__((import_module("emterp.gl"), import_name(#name)))

#define CORE(result, name, parameters, arguments) GL_IMPORT(name) result __emterp_##name parameters;
#define EXTENSION CORE
#include "functions_gen.h"
#undef CORE
#undef EXTENSION

#define FORWARD(result, name, parameters, arguments) \
  result name parameters { return __emterp_##name arguments; }
#define SKIP(...)
