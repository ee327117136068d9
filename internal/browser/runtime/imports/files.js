// What can be done with an open file or directory, besides reading and writing.
/** @import { Guest } from "../guest.js" */
/** @import { Node } from "../system/types.js" */
/** @import { Syscall } from "../types.js" */
import { putStat, setMode, setTimes, statSize } from "../system/attributes.js";
import { regularFileOf, resize } from "../system/contents.js";
import { describe, descriptionOf, install, opened } from "../system/descriptors.js";
import { EBADF, EINVAL, ENOENT, EPERM, ERANGE } from "../system/errno.js";
import { storePrefs } from "../system/prefs.js";
import { directoryOf } from "../system/resolve.js";
import { demand, mayExecute, nodeAt, pathOf, umask } from "../system/tree.js";

const lastAdvice = 5, entrySize = 24;

/** @type {(guest: Guest, fd: number, ifStream: number) => Node} */
function nodeOf(guest, fd, ifStream) {
  const { file } = descriptionOf(guest, fd);
  if (!file) throw ifStream;
  return nodeAt(guest, file.inode);
}

/** @type {Syscall} */
export function fd_advise(guest, fd, _offset, _length, advice) {
  regularFileOf(guest, fd);
  if (advice >>> 0 > lastAdvice) throw EINVAL;
}

/** @type {Syscall} */
export function fd_allocate(guest, fd, offset, length) {
  const { node } = regularFileOf(guest, fd, "writes");
  if (offset < 0 || length < 0) throw EINVAL;
  if (offset + length > node.size) resize(guest, node, Number(offset + length));
}

/** @type {Syscall} */
export function fd_filestat_set_size(guest, fd, size) {
  resize(guest, regularFileOf(guest, fd, "writes").node, Number(size));
}

/** @type {Syscall} */
export function fd_sync(guest, fd) {
  nodeOf(guest, fd, EINVAL);
  if (KEEPS_PREFS) storePrefs(guest, true);
}

/** @type {Syscall} */
export const fd_datasync = fd_sync;

/** @type {Syscall} */
export function fd_filestat_get(guest, fd, result) {
  putStat(guest, result, descriptionOf(guest, fd));
}

/** @type {Syscall} */
export function fd_stat(guest, fd, result) {
  guest.put64(result + statSize, putStat(guest, result, descriptionOf(guest, fd)));
}

/** @type {Syscall} */
export const fd_filestat_set_times = (guest, fd, accessed, modified, flags) => setTimes(guest, nodeOf(guest, fd, EBADF), accessed, modified, flags);

/** @type {Syscall} */
export const fd_chmod = (guest, fd, mode) => setMode(guest, nodeOf(guest, fd, EPERM), mode);

/** @type {Syscall} */
export const umask_get = (guest, result) => guest.put32(result, umask);

/** @type {(guest: Guest, dir: Node) => { name: string, inode: number, kind: number }[]} */
function list(guest, { inode, parent, links, children = new Map() }) {
  const entries = [[".", inode], ["..", parent], ...[...children].sort(([a], [b]) => (a < b ? -1 : 1))];
  return links ? entries.map(([name, child]) => ({ name, inode: child, kind: nodeAt(guest, child).kind })) : [];
}

/**
 * The last entry may be cut short: a full buffer tells the program to ask again.
 * @type {Syscall}
 */
export function fd_readdir(guest, fd, buffer, room, position, result) {
  const dir = directoryOf(guest, fd), out = guest.slice(buffer, room);
  const file = /** @type {import("../system/types.js").OpenFile} */ (descriptionOf(guest, fd).file);
  if (!position || !file.listing) file.listing = list(guest, dir);
  let used = 0;
  for (let next = Number(position), entry; used < out.length && (entry = file.listing[next++]); ) {
    const name = new TextEncoder().encode(entry.name), header = Uint32Array.of(next, 0, entry.inode, 0, name.length, entry.kind);
    const record = new Uint8Array(entrySize + name.length);
    record.set(new Uint8Array(header.buffer));
    record.set(name, entrySize);
    out.set(record.subarray(0, out.length - used), used);
    used = Math.min(used + record.length, out.length);
  }
  guest.put32(result, used);
}

/** @type {Syscall} */
export function fd_chdir(guest, preopen, fd) {
  if (!descriptionOf(guest, preopen).isPreopen) throw EBADF;
  const dir = directoryOf(guest, fd);
  if (!dir.links) throw ENOENT;
  demand(dir, mayExecute);
  install(guest, preopen, describe(guest, { role: opened, isPreopen: true, file: { inode: dir.inode, offset: 0, reads: true, writes: false } }));
}

/** @type {Syscall} */
export function fd_path(guest, fd, buffer, room) {
  const dir = directoryOf(guest, fd);
  if (!dir.links) throw ENOENT;
  const path = new TextEncoder().encode(`${pathOf(guest, dir) || "/"}\0`);
  if (path.length > room >>> 0) throw ERANGE;
  guest.slice(buffer, path.length).set(path);
}
