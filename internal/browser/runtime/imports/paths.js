// The calls that take a path.
/** @import { Guest } from "../guest.js" */
/** @import { Description, Node, Place } from "../system/types.js" */
/** @import { Syscall } from "../types.js" */
import { putNodeStat, putStat, refuseReadOnly, setMode, setTimes, statSize } from "../system/attributes.js";
import { resize } from "../system/contents.js";
import { allFlags, describe, install, opened, vacancy } from "../system/descriptors.js";
import { deviceInstead } from "../system/devices.js";
import { EACCES, EBUSY, EEXIST, EINVAL, EISDIR, ELOOP, ENOENT, ENOTDIR, ENOTEMPTY, EPERM, EXDEV } from "../system/errno.js";
import { writeFile } from "../system/exchange.js";
import { mountLazyFiles } from "../system/lazy.js";
import { loadPrefs, storePrefs } from "../system/prefs.js";
import { preload } from "../system/preloaded.js";
import { beforeSlash, existing, never, pathAt, placeAt } from "../system/resolve.js";
import { create, demand, directory, mayRead, mayWrite, nodeAt, regular, rootInode, setName, symlink, touch, umask } from "../system/tree.js";

// WASI's oflags, and the rights that opening looks at.
const creates = 1, onlyDirectory = 2, exclusive = 4, truncates = 8, allOpenFlags = 15;
const readingRights = 0x4002n, writingRight = 0x40n;

/** @param {Guest} guest */
export async function start(guest) {
  const isNewTree = !guest.options.snapshot;
  if (HAS_PRELOADS) await preload(guest, isNewTree);
  if (HAS_LAZY_FILES) await mountLazyFiles(guest, isNewTree);
  if (isNewTree) Object.entries(guest.options.files ?? {}).forEach(([path, data]) => writeFile(guest, path, data));
  if (KEEPS_PREFS) await loadPrefs(guest);
}

/** @param {Guest} guest */
export async function finish(guest) {
  if (KEEPS_PREFS) await storePrefs(guest, true);
}

/** @type {(guest: Guest, place: Place, how: number, rights: bigint, flags: number, mode: number) => Description} */
function open(guest, place, how, rights, flags, mode) {
  const reads = Boolean(rights & readingRights), writes = Boolean(rights & writingRight), changes = writes || how & truncates;
  let { node } = place;
  if (how & creates && how & onlyDirectory) throw EINVAL;
  if (node) {
    if (how & creates && how & exclusive) throw EEXIST;
    if (node.target && !(how & onlyDirectory)) throw ELOOP;
    if (node.children && (changes || how & creates)) throw EISDIR;
    demand(node, (reads ? mayRead : 0) | (changes ? mayWrite : 0));
    if (!node.children && (place.wantsDir || how & onlyDirectory)) throw ENOTDIR;
    if (changes) refuseReadOnly(node);
    if (how & truncates) resize(guest, node, 0);
  } else {
    if (!(how & creates)) throw ENOENT;
    if (place.wantsDir) throw EISDIR;
    node = create(guest, place, regular, mode);
  }
  return describe(guest, { role: opened, flags, file: { inode: node.inode, offset: 0, reads: reads || node.kind === directory, writes } });
}

/** @type {Syscall} */
export function path_open_mode(guest, dir, lookup, path, size, how, rights, _inherited, flags, result, mode) {
  if (how >>> 0 > allOpenFlags || flags >>> 0 > allFlags) throw EINVAL;
  const fd = vacancy(guest), follow = how & creates && how & exclusive ? beforeSlash : lookup & 1;
  guest.slice(result, 4);
  let description;
  try {
    description = open(guest, placeAt(guest, dir, path, size, follow), how, rights, flags, mode);
  } catch (error) {
    if (how & (onlyDirectory | exclusive)) throw error;
    description = deviceInstead(guest, error, dir, path, size);
  }
  install(guest, fd, description);
  guest.put32(result, fd);
}

/** @type {Syscall} */
export const path_open = (guest, ...args) => path_open_mode(guest, ...args, 0o666 & ~umask);

/** @type {(guest: Guest, dir: number, lookup: number, path: number, size: number) => Node} */
const find = (guest, dir, lookup, path, size) => existing(placeAt(guest, dir, path, size, lookup & 1));

/** @type {(guest: Guest, dir: number, lookup: number, path: number, size: number, result: number) => number} gives the mode */
function stat(guest, dir, lookup, path, size, result) {
  try {
    return putNodeStat(guest, result, find(guest, dir, lookup, path, size));
  } catch (error) {
    return putStat(guest, result, deviceInstead(guest, error, dir, path, size));
  }
}

/** @type {Syscall} */
export function path_filestat_get(guest, dir, lookup, path, size, result) {
  stat(guest, dir, lookup, path, size, result);
}

/** @type {Syscall} */
export function path_stat(guest, dir, lookup, path, size, result) {
  guest.put64(result + statSize, stat(guest, dir, lookup, path, size, result));
}

/** @type {Syscall} */
export function path_access(guest, dir, lookup, path, size, wanted) {
  const executing = 1, writing = 2, all = 7;
  if (wanted >>> 0 > all) throw EINVAL;
  try {
    const node = find(guest, dir, lookup, path, size);
    if (wanted & writing) refuseReadOnly(node);
    demand(node, wanted << 6);
  } catch (error) {
    deviceInstead(guest, error, dir, path, size);
    if (wanted & executing) throw EACCES;
  }
}

/** @type {Syscall} */
export const path_chmod = (guest, dir, lookup, path, size, mode) => setMode(guest, find(guest, dir, lookup, path, size), mode);

/** @type {Syscall} */
export function path_filestat_set_times(guest, dir, lookup, path, size, accessed, modified, flags) {
  setTimes(guest, find(guest, dir, lookup, path, size), accessed, modified, flags);
}

/** @type {(guest: Guest, dir: number, path: number, size: number, kind: number) => Place} */
function vacantPlace(guest, dir, path, size, kind) {
  const place = placeAt(guest, dir, path, size, never);
  if (place.node) throw EEXIST;
  if (place.wantsDir && kind !== directory) throw ENOENT;
  return place;
}

/** @type {Syscall} */
export function path_mkdir(guest, dir, path, size, mode) {
  create(guest, vacantPlace(guest, dir, path, size, directory), directory, mode);
}

/** @type {Syscall} */
export const path_create_directory = (guest, dir, path, size) => path_mkdir(guest, dir, path, size, 0o777 & ~umask);

/** @type {Syscall} */
export function path_symlink(guest, targetAddress, targetSize, dir, path, size) {
  const target = pathAt(guest, targetAddress, targetSize), place = vacantPlace(guest, dir, path, size, symlink);
  if (!target) throw ENOENT;
  if (target.includes("\0")) throw EINVAL;
  if (target[0] === "/") throw EPERM;
  Object.assign(create(guest, place, symlink, 0o777), { target, size: targetSize });
}

/** @type {Syscall} */
export function path_readlink(guest, dir, path, size, buffer, room, result) {
  const { target } = find(guest, dir, beforeSlash, path, size);
  if (!target) throw EINVAL;
  const bytes = new TextEncoder().encode(target).subarray(0, room >>> 0);
  guest.slice(buffer, bytes.length).set(bytes);
  guest.put32(result, bytes.length);
}

/** @type {Syscall} */
export function path_link(guest, oldDir, lookup, oldPath, oldSize, dir, path, size) {
  const node = find(guest, oldDir, lookup, oldPath, oldSize), place = vacantPlace(guest, dir, path, size, regular);
  if (node.children) throw EPERM;
  if (node.lazy !== undefined) throw EXDEV;
  demand(place.dir, mayWrite);
  setName(guest, place, node);
  touch(guest, place.dir);
  node.changed = place.dir.changed;
}

/** @param {Place} place */
function checkMovable({ dir, name, node }) {
  if (!name) throw EINVAL;
  if (node?.lazy !== undefined) throw EBUSY;
  demand(dir, mayWrite);
}

/**
 * Checks that a file can be removed as, or replaced by, a directory or another kind.
 * @type {(place: Place, node: Node, isDir: boolean) => void}
 */
function checkRemovable(place, { children }, isDir) {
  if (Boolean(children) !== isDir) throw children ? EISDIR : ENOTDIR;
  checkMovable(place);
  if (children?.size) throw ENOTEMPTY;
}

/** @type {(guest: Guest, place: Place, isDir: boolean) => void} */
function remove(guest, place, isDir) {
  checkRemovable(place, existing(place), isDir);
  setName(guest, place);
  touch(guest, place.dir);
  if (KEEPS_PREFS) storePrefs(guest);
}

/** @type {Syscall} */
export const path_remove_directory = (guest, dir, path, size) => remove(guest, placeAt(guest, dir, path, size, never), true);

/** @type {Syscall} */
export const path_unlink_file = (guest, dir, path, size) => remove(guest, placeAt(guest, dir, path, size, never), false);

/** @type {Syscall} */
export function path_rename(guest, oldDir, oldPath, oldSize, dir, path, size) {
  const from = placeAt(guest, oldDir, oldPath, oldSize, never), node = existing(from), to = placeAt(guest, dir, path, size, never);
  const isDir = node.kind === directory;
  checkMovable(from);
  checkMovable(to);
  if (to.wantsDir && !isDir) throw ENOTDIR;
  if (to.node === node) return;
  for (let above = to.dir; above.inode !== rootInode; above = nodeAt(guest, above.parent)) {
    if (above === node) throw EINVAL;
  }
  if (to.node) checkRemovable(to, to.node, isDir);
  setName(guest, to, node);
  touch(guest, to.dir);
  setName(guest, from);
  touch(guest, from.dir);
  if (KEEPS_PREFS) storePrefs(guest);
}
