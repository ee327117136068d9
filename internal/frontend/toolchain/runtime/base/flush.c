// No exit flushes a library's streams, so the host does that before it saves or closes one.
#include <stdio.h>

void __emterp_flush(void) { fflush(NULL); }
