// Finds what a path leads to, name by name.
/** @import { Guest } from "../guest.js" */
/** @import { Node, Place } from "./types.js" */
import { descriptionOf } from "./descriptors.js";
import { EINVAL, ELOOP, ENAMETOOLONG, ENOENT, ENOTDIR } from "./errno.js";
import { childOf, demand, mayExecute, nodeAt, rootInode } from "./tree.js";

// When a symbolic link at the end of a path is followed. The first two are WASI's lookup flags.
export const beforeSlash = 0, always = 1, never = 2;
const maxPath = 4096, maxName = 255, maxLinks = 40;

/** @type {(guest: Guest, address: number, size: number) => string} */
export function pathAt(guest, address, size) {
  if (size >>> 0 > maxPath) throw ENAMETOOLONG;
  return guest.text(address, size);
}

/** @type {(guest: Guest, fd: number) => Node} */
export function directoryOf(guest, fd) {
  const { file } = descriptionOf(guest, fd), dir = file && nodeAt(guest, file.inode);
  if (!dir?.children) throw ENOTDIR;
  return dir;
}

/** @type {(guest: Guest, start: Node, path: string, follow: number) => Place} */
export function resolve(guest, start, path, follow) {
  if (path.includes("\0")) throw EINVAL;
  let dir = path[0] === "/" ? nodeAt(guest, rootInode) : start;
  if (!path || !dir.links) throw ENOENT;
  for (let links = 0; ; ) {
    const [, name = "", slash, rest = ""] = /^\/*([^/]*)(\/*)(.*)/s.exec(path) ?? [];
    path = rest;
    if (!name) return { dir, name, node: dir };
    if (name === "..") dir = nodeAt(guest, dir.parent);
    if (name === "." || name === "..") continue;
    if (name.length > maxName) throw ENAMETOOLONG;
    demand(dir, mayExecute);
    const node = childOf(guest, dir, name);
    if (node?.target && (rest || follow === always || (slash && follow === beforeSlash))) {
      if (++links > maxLinks) throw ELOOP;
      path = node.target + slash + rest;
      continue;
    }
    if (!rest) return { dir, name, node, wantsDir: Boolean(slash) };
    if (!node?.children) throw node ? ENOTDIR : ENOENT;
    dir = node;
  }
}

/**
 * Resolves a path in the program's memory, from a descriptor.
 * @type {(guest: Guest, fd: number, address: number, size: number, follow: number) => Place}
 */
export const placeAt = (guest, fd, address, size, follow) => resolve(guest, directoryOf(guest, fd), pathAt(guest, address, size), follow);

/** @type {(place: Place) => Node} */
export function existing({ node, wantsDir }) {
  if (!node) throw ENOENT;
  if (wantsDir && !node.children) throw ENOTDIR;
  return node;
}
