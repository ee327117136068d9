// The functions of extensions. They are apart from the rest, since programs give their names to pointers of their own.
#include "imports.h"

#define CORE SKIP
#define EXTENSION FORWARD
#include "functions_gen.h"
