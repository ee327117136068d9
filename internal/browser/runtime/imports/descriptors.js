// Closing, duplicating and describing descriptors.
/** @import { Guest } from "../guest.js" */
/** @import { Description } from "../system/types.js" */
/** @import { Syscall } from "../types.js" */
import { kindOf } from "../system/attributes.js";
import { pipe } from "../system/channels.js";
import { allFlags, close, describe, descriptionOf, install, isDevice, maxDescriptors, readsInput, stdin, vacancy } from "../system/descriptors.js";
import { EBADF, EINVAL, ENAMETOOLONG, ENOTSUP } from "../system/errno.js";
import { storePrefs } from "../system/prefs.js";
import { directory } from "../system/tree.js";

// WASI's rights. To the C library, a character device that cannot seek is a terminal.
const readRight = 0x2, writeRight = 0x40, seekRights = 0x24, resizeRights = 0x400100;
const streamRights = 0x8200008, fileRights = 0x8a000bd, directoryRights = 0xfbffe19, allRights = 0xfffffff;

/** @param {Description} description */
function rightsOf(description) {
  const { file, channel } = description;
  if (HAS_FILES && file) return fileRights | (file.reads ? readRight : 0) | (file.writes ? writeRight | resizeRights : 0);
  if (HAS_FILES && isDevice(description)) return streamRights | readRight | writeRight | seekRights;
  if (HAS_CHANNELS && channel) return streamRights | (channel.kind !== pipe ? readRight | writeRight : channel.shutWriting ? readRight : writeRight);
  return streamRights | (readsInput(description) ? readRight : 0) | (description.role === stdin ? 0 : writeRight);
}

/** @type {Syscall} */
export function fd_fdstat_get(guest, fd, result) {
  const description = descriptionOf(guest, fd), kind = kindOf(guest, description);
  guest.put64(result, kind | (description.flags << 16));
  guest.put64(result + 8, kind === directory ? directoryRights : rightsOf(description));
  guest.put64(result + 16, kind === directory ? allRights : 0);
}

/** @type {Syscall} */
export function fd_fdstat_set_flags(guest, fd, flags) {
  const description = descriptionOf(guest, fd);
  if (flags >>> 0 > allFlags) throw EINVAL;
  description.flags = flags;
}

/** @type {Syscall} */
export function fd_fdstat_set_rights(guest, fd) {
  descriptionOf(guest, fd);
  throw ENOTSUP;
}

/** @type {Syscall} */
export function fd_close(guest, fd) {
  close(guest, fd);
  if (KEEPS_PREFS) storePrefs(guest);
}

/** @type {Syscall} */
export function fd_renumber(guest, from, to) {
  descriptionOf(guest, to);
  install(guest, to, descriptionOf(guest, from));
  if (from !== to) close(guest, from);
}

/** @type {(guest: Guest, from: number, to: number, result: number) => void} */
function duplicate(guest, from, to, result) {
  const description = descriptionOf(guest, from), { role, file } = description;
  guest.put32(result, to);
  if (from !== to) install(guest, to, description.isPreopen ? describe(guest, { role, file: structuredClone(file) }) : description);
}

/** @type {Syscall} */
export function fd_dup(guest, from, to, result) {
  if (to >= maxDescriptors) throw EBADF;
  duplicate(guest, from, to < 0 ? vacancy(guest) : to, result);
}

/** @type {Syscall} */
export function fd_dup_from(guest, from, lowest, result) {
  if (lowest >>> 0 >= maxDescriptors) throw EINVAL;
  duplicate(guest, from, vacancy(guest, lowest), result);
}

/** @type {Syscall} */
export function fd_prestat_get(guest, fd, result) {
  if (!descriptionOf(guest, fd).isPreopen) throw EBADF;
  guest.put64(result, "/".length * 2 ** 32);
}

/** @type {Syscall} */
export function fd_prestat_dir_name(guest, fd, buffer, room) {
  if (!descriptionOf(guest, fd).isPreopen) throw EBADF;
  if (!room) throw ENAMETOOLONG;
  guest.slice(buffer, 1)[0] = "/".charCodeAt(0);
}
