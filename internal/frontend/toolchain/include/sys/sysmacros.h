/* The halves of a device's number. */
#ifndef EMTERP_SYS_SYSMACROS_H
#define EMTERP_SYS_SYSMACROS_H

#define major(device) ((unsigned)((unsigned long long)(device) >> 32))
#define minor(device) ((unsigned)(device))
#define makedev(high, low) ((unsigned long long)(high) << 32 | (unsigned)(low))

#endif
