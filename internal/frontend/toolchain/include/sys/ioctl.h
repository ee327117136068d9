/* Adds the window size to wasi-libc's <sys/ioctl.h>. */
#ifndef EMTERP_SYS_IOCTL_H
#define EMTERP_SYS_IOCTL_H
#include_next <sys/ioctl.h>

#define TIOCGWINSZ 0x5413
#define TIOCSWINSZ 0x5414
struct winsize {
  unsigned short ws_row, ws_col, ws_xpixel, ws_ypixel;
};

#endif
