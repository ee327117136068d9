// The bytes of files.
/** @import { Guest } from "../guest.js" */
/** @import { Node, OpenFile } from "./types.js" */
import { descriptionOf } from "./descriptors.js";
import { EBADF, EINVAL, EISDIR, ENOSPC, ESPIPE } from "./errno.js";
import { readLazy } from "./lazy.js";
import { preloadedOf } from "./preloaded.js";
import { nodeAt, plant, regular, touch, treeOf } from "./tree.js";
import { scatter, totalSize } from "./vectors.js";

const maxBytes = 2 ** 30;

/**
 * Returns a descriptor's regular file.
 * @type {(guest: Guest, fd: number, access?: "reads" | "writes") => { file: OpenFile, node: Node }}
 */
export function regularFileOf(guest, fd, access) {
  const { file } = descriptionOf(guest, fd);
  if (!file) throw ESPIPE;
  if (access && !file[access]) throw EBADF;
  const node = nodeAt(guest, file.inode);
  if (node.children) throw EISDIR;
  return { file, node };
}

/** @type {(guest: Guest, node: Node) => Uint8Array} in place */
export function contentsOf(guest, node) {
  if (HAS_PRELOADS && !node.data && node.packed !== undefined) return preloadedOf(guest).contents.subarray(node.packed, node.packed + node.size);
  return node.data?.subarray(0, node.size) ?? new Uint8Array();
}

/**
 * Sets a file's length, and returns its own bytes.
 * @type {(guest: Guest, node: Node, size: number) => Uint8Array}
 */
export function resize(guest, node, size) {
  if (size < 0) throw EINVAL;
  const tree = treeOf(guest), growth = size - (node.data ? node.size : 0);
  if (tree.used + growth > maxBytes) throw ENOSPC;
  if (!node.data || size > node.data.length || size < node.data.length / 4) {
    // Room to spare keeps a file that grows by small writes from being copied each time.
    const data = new Uint8Array(size > node.size ? Math.min(Math.max(size, 2 * node.size), maxBytes) : size);
    data.set(contentsOf(guest, node).subarray(0, size));
    node.data = data;
  }
  node.data.fill(0, size, node.size);
  node.size = size;
  tree.used += growth;
  if (KEEPS_PREFS) node.revision = (node.revision ?? 0) + 1;
  touch(guest, node);
  return node.data;
}

/**
 * Puts a copy of data at an absolute path, in place of whatever was there.
 * @type {(guest: Guest, path: string, data: Uint8Array) => Node}
 */
export function putFile(guest, path, data) {
  treeOf(guest).used += data.length;
  return Object.assign(plant(guest, path, regular), { data: new Uint8Array(data), size: data.length });
}

/** @type {(guest: Guest, node: Node, buffers: Uint8Array[], offset: number) => number} */
export function readAt(guest, node, buffers, offset) {
  if (offset < 0) throw EINVAL;
  if (HAS_LAZY_FILES && node.lazy !== undefined) return readLazy(guest, node, buffers, offset);
  return scatter(buffers, contentsOf(guest, node).subarray(offset));
}

/**
 * Returns the offset after what it wrote.
 * @type {(guest: Guest, node: Node, buffers: Uint8Array[], offset: number) => number}
 */
export function writeAt(guest, node, buffers, offset) {
  if (offset < 0) throw EINVAL;
  const size = totalSize(buffers);
  if (!size) return offset;
  const data = resize(guest, node, Math.max(node.size, offset + size));
  for (const buffer of buffers) {
    data.set(buffer, offset);
    offset += buffer.length;
  }
  return offset;
}
