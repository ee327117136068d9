// WASI's error numbers. A Syscall fails by throwing one.
/** @import { Provider, Syscall } from "../types.js" */

export const EACCES = 2, EAFNOSUPPORT = 5, EAGAIN = 6, EBADF = 8, EBUSY = 10, EDESTADDRREQ = 17, EEXIST = 20, EFAULT = 21, EINTR = 27;
export const EINVAL = 28, EIO = 29, EISCONN = 30, EISDIR = 31, ELOOP = 32, EMFILE = 33, EMSGSIZE = 35, ENAMETOOLONG = 37, ENOENT = 44;
export const ENOPROTOOPT = 50, ENOSPC = 51, ENOSYS = 52, ENOTCONN = 53, ENOTDIR = 54, ENOTEMPTY = 55, ENOTSOCK = 57, ENOTSUP = 58;
export const ENOTTY = 59, EPERM = 63, EPIPE = 64, EPROTONOSUPPORT = 66, ERANGE = 68, EROFS = 69, ESPIPE = 70, EXDEV = 75;

/** Is thrown after Guest.block, to end the attempt. */
export const blocked = -1;

/** @type {(call: Syscall) => Provider} */
export const withErrno = (call) => (guest, ...args) => {
  try {
    call(guest, ...args);
    return 0;
  } catch (error) {
    if (typeof error === "number") return error;
    // An address outside the memory gives a RangeError. So does the end of the engine's stack, which must remain a trap.
    if (error instanceof RangeError && !error.message.includes("stack")) return EFAULT;
    throw error;
  }
};
