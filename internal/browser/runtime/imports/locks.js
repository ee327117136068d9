// File locks. No other process sees these files, so only flock's locks can meet.
/** @import { Guest } from "../guest.js" */
/** @import { OpenFile } from "../system/types.js" */
/** @import { Syscall } from "../types.js" */
import { descriptionOf, descriptorsOf } from "../system/descriptors.js";
import { EAGAIN, EBADF, EINVAL } from "../system/errno.js";
import { suspend } from "../system/signals.js";

const query = 0, attempt = 1, awaitLock = 2;
const shared = 0, exclusive = 1, unlocked = 2;

/** @type {(guest: Guest, fd: number) => OpenFile} */
function lockable(guest, fd) {
  const { file } = descriptionOf(guest, fd);
  if (!file) throw EINVAL;
  return file;
}

/** @type {Syscall} */
export function fd_lock(guest, fd, command, lock) {
  const { reads, writes } = lockable(guest, fd), type = guest.u32(lock + 16);
  const start = guest.view.getBigInt64(lock >>> 0, true), end = guest.view.getBigInt64((lock + 8) >>> 0, true);
  if (start < 0 || start >= end || type > unlocked || command >>> 0 > awaitLock || (command === query && type === unlocked)) throw EINVAL;
  if (command === query) {
    guest.slice(lock, 16).fill(0);
    guest.put32(lock + 16, unlocked);
  } else if ((type === shared && !reads) || (type === exclusive && !writes)) {
    throw EBADF;
  }
}

/** @type {Syscall} */
export function fd_flock(guest, fd, command, type) {
  const file = lockable(guest, fd);
  if ((command !== attempt && command !== awaitLock) || type >>> 0 > unlocked) throw EINVAL;
  if (file.lock !== undefined) guest.wake();
  file.lock = undefined;
  if (type === unlocked) return;
  for (const { file: other } of descriptorsOf(guest).descriptions.values()) {
    if (other?.inode !== file.inode || other.lock === undefined || (type === shared && other.lock === shared)) continue;
    if (command === attempt) throw EAGAIN;
    suspend(guest, Infinity);
  }
  file.lock = type;
}
