// A file's type, mode and times, in the forms that WASI gives them.
/** @import { Guest } from "../guest.js" */
/** @import { Description, Node } from "./types.js" */
import { isDevice, isTerminal } from "./descriptors.js";
import { EINVAL, ENOTSUP, EROFS } from "./errno.js";
import { charDevice, directory, grantable, nodeAt } from "./tree.js";

const memoryDevice = 1;
export const statSize = 64;

/** @type {(guest: Guest, description: Description) => number} */
export function kindOf(guest, description) {
  const { file, channel } = description;
  if (file) return HAS_FILES ? nodeAt(guest, file.inode).kind : directory;
  if (HAS_CHANNELS && channel) return channel.kind;
  return isTerminal(guest, description) || (HAS_FILES && isDevice(description)) ? charDevice : 0;
}

/**
 * Stores WASI's filestat, and returns the mode.
 * @type {(guest: Guest, address: number, node: Node) => number}
 */
export function putNodeStat(guest, address, { inode, kind, links, size, accessed, modified, changed, mode }) {
  [memoryDevice, inode, kind, links, size, accessed, modified, changed].forEach((field, i) => guest.put64(address + 8 * i, field));
  return mode;
}

/** @type {(guest: Guest, address: number, description: Description) => number} */
export function putStat(guest, address, description) {
  if (HAS_FILES && description.file) return putNodeStat(guest, address, nodeAt(guest, description.file.inode));
  [0, description.role, kindOf(guest, description), 1, 0, 0, 0, 0].forEach((field, i) => guest.put64(address + 8 * i, field));
  return 0o666;
}

/** @param {Node} node */
export function refuseReadOnly(node) {
  if (node.lazy !== undefined) throw EROFS;
}

/** @type {(guest: Guest, node: Node, accessed: bigint, modified: bigint, flags: number) => void} */
export function setTimes(guest, node, accessed, modified, flags) {
  // Each time has two bits: keep it, take the one given, or take the present.
  const now = guest.wall(), access = [node.accessed, accessed, now][flags & 3], modify = [node.modified, modified, now][flags >> 2];
  if (access === undefined || modify === undefined) throw EINVAL;
  refuseReadOnly(node);
  Object.assign(node, { accessed: access, modified: modify, changed: now });
}

/** @type {(guest: Guest, node: Node, mode: number) => void} */
export function setMode(guest, node, mode) {
  refuseReadOnly(node);
  if (node.target) throw ENOTSUP;
  node.mode = mode & grantable;
  node.changed = guest.wall();
}
