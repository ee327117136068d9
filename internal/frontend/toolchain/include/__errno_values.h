/* Error numbers that programs name, though nothing here returns them. */
#ifndef EMTERP_ERRNO_VALUES_H
#define EMTERP_ERRNO_VALUES_H
#include_next <__errno_values.h>

#define ENOTBLK 100
#define ENODATA 101
#define ENOSR 102
#define ENOSTR 103
#define ETIME 104
#define EREMOTE 105
#define EUSERS 106
#define ESOCKTNOSUPPORT 107
#define EPFNOSUPPORT 108
#define ESHUTDOWN 109
#define ETOOMANYREFS 110
#define EHOSTDOWN 111

#endif
