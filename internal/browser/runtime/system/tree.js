// The nodes of the file tree, and their names.
/** @import { Guest } from "../guest.js" */
/** @import { Node, Place, Tree } from "./types.js" */
import { EACCES } from "./errno.js";

// WASI's file types.
export const charDevice = 2, directory = 3, regular = 4, symlink = 7;
// The owner's bits of a mode, which are the ones that apply to the program.
export const mayExecute = 0o100, mayWrite = 0o200, mayRead = 0o400;
export const grantable = 0o1777, umask = 0o022;
export const rootInode = 1;

/** @type {(tree: Tree, kind: number, mode: number, now: bigint) => Node} */
function addNode(tree, kind, mode, now) {
  /** @type {Node} */
  const node = { inode: ++tree.lastInode, kind, mode: mode & grantable, links: 0, opens: 0, size: 0, accessed: now, modified: now, changed: now };
  if (kind === directory) node.children = new Map();
  tree.nodes.set(node.inode, node);
  return node;
}

/** @type {(guest: Guest) => Tree} */
export const treeOf = (guest) => guest.part("tree", () => {
  const tree = { nodes: new Map(), lastInode: 0, used: 0 };
  const root = addNode(tree, directory, 0o755, 0n), scratch = addNode(tree, directory, 0o755, 0n);
  root.links = root.opens = scratch.links = 1;
  root.parent = scratch.parent = rootInode;
  root.children?.set("tmp", scratch.inode);
  return tree;
});

/** @type {(guest: Guest, inode: number | undefined) => Node} of one that exists */
export const nodeAt = (guest, inode) => /** @type {Node} */ (treeOf(guest).nodes.get(inode ?? 0));

/** @type {(guest: Guest, dir: Node, name: string) => Node | undefined} */
export const childOf = (guest, dir, name) => treeOf(guest).nodes.get(dir.children?.get(name) ?? 0);

/** @type {(node: Node, wanted: number) => void} */
export function demand(node, wanted) {
  if ((node.mode & wanted) !== wanted) throw EACCES;
}

/** @type {(guest: Guest, node: Node) => void} */
export function touch(guest, node) {
  node.modified = node.changed = guest.wall();
}

/**
 * Forgets a node that has neither a name nor a descriptor.
 * @type {(guest: Guest, node: Node) => void}
 */
export function release(guest, node) {
  if (node.links || node.opens) return;
  const tree = treeOf(guest);
  if (node.data) tree.used -= node.size;
  tree.nodes.delete(node.inode);
}

/**
 * Gives a name to a node, or to none, and takes it from the node that had it.
 * @type {(guest: Guest, place: Place, node?: Node) => void}
 */
export function setName(guest, { dir, name, node: old }, node) {
  if (node) {
    dir.children?.set(name, node.inode);
    node.links++;
    node.parent = dir.inode;
  } else {
    dir.children?.delete(name);
  }
  if (old) {
    old.links--;
    release(guest, old);
  }
}

/** @type {(guest: Guest, place: Place, kind: number, mode: number) => Node} */
export function create(guest, place, kind, mode) {
  demand(place.dir, mayWrite);
  touch(guest, place.dir);
  const node = addNode(treeOf(guest), kind, mode, place.dir.modified);
  setName(guest, place, node);
  return node;
}

/**
 * Puts a file or directory at an absolute path, with the directories above it. Directories merge, and a file replaces what was there.
 * @type {(guest: Guest, path: string, kind: number) => Node}
 */
export function plant(guest, path, kind) {
  const names = path.split("/").filter((name) => name && name !== ".");
  let dir = nodeAt(guest, rootInode);
  for (const [i, name] of names.entries()) {
    const isDir = kind === directory || i < names.length - 1, old = childOf(guest, dir, name);
    if (isDir && old?.children) {
      dir = old;
      continue;
    }
    const node = addNode(treeOf(guest), isDir ? directory : regular, isDir ? 0o755 : 0o644, 0n);
    setName(guest, { dir, name, node: old }, node);
    dir = node;
  }
  return dir;
}

/**
 * Returns the absolute path of a directory that has not been removed. The root's is empty.
 * @type {(guest: Guest, dir: Node) => string}
 */
export function pathOf(guest, dir) {
  if (dir.inode === rootInode) return "";
  const parent = nodeAt(guest, dir.parent);
  return `${pathOf(guest, parent)}/${[...(parent.children ?? [])].find(([, inode]) => inode === dir.inode)?.[0]}`;
}
