// The table of open descriptors.
/** @import { Guest } from "../guest.js" */
/** @import { Description, Descriptors } from "./types.js" */
import { EBADF, EMFILE } from "./errno.js";
import { nodeAt, release, rootInode } from "./tree.js";

// What a description is, with the numbers of internal/host/wasi.
export const stdin = 1, stdout = 2, stderr = 3, opened = 5, nullDevice = 6, randomDevice = 7, linked = 8, tty = 9;
export const append = 1, nonblocking = 4, allFlags = 31;
export const maxDescriptors = 16384;

/** @type {(guest: Guest) => Descriptors} */
export const descriptorsOf = (guest) => guest.part("descriptors", () => {
  const descriptors = { table: new Map(), descriptions: new Map(), lastID: 0 };
  [stdin, stdout, stderr, opened].forEach((role, fd) => {
    const root = fd === 3 && { isPreopen: true, file: { inode: rootInode, offset: 0, reads: true, writes: false } };
    descriptors.table.set(fd, ++descriptors.lastID);
    descriptors.descriptions.set(descriptors.lastID, { id: descriptors.lastID, role, flags: 0, users: 1, ...root });
  });
  return descriptors;
});

/** @type {(guest: Guest, fd: number) => Description | undefined} */
export function findDescription(guest, fd) {
  const { table, descriptions } = descriptorsOf(guest);
  return descriptions.get(table.get(fd) ?? 0);
}

/** @type {(guest: Guest, fd: number) => Description} */
export function descriptionOf(guest, fd) {
  const description = findDescription(guest, fd);
  if (!description) throw EBADF;
  return description;
}

/** @type {(guest: Guest, lowest?: number) => number} */
export function vacancy(guest, lowest = 0) {
  const { table } = descriptorsOf(guest);
  while (table.has(lowest)) lowest++;
  if (lowest >= maxDescriptors) throw EMFILE;
  return lowest;
}

/**
 * Makes a description that no descriptor refers to yet.
 * @type {(guest: Guest, fields: Partial<Description> & { role: number }) => Description}
 */
export function describe(guest, fields) {
  if (HAS_FILES && fields.file) nodeAt(guest, fields.file.inode).opens++;
  return { flags: 0, ...fields, id: ++descriptorsOf(guest).lastID, users: 0 };
}

/**
 * Closes what was at fd.
 * @type {(guest: Guest, fd: number, description: Description) => void}
 */
export function install(guest, fd, description) {
  const { table, descriptions } = descriptorsOf(guest);
  description.users++;
  if (table.has(fd)) close(guest, fd);
  table.set(fd, description.id);
  descriptions.set(description.id, description);
}

/** @type {(guest: Guest, fd: number) => void} */
export function close(guest, fd) {
  const { table, descriptions } = descriptorsOf(guest), description = descriptionOf(guest, fd);
  table.delete(fd);
  if (--description.users) return;
  descriptions.delete(description.id);
  if (HAS_FILES && description.file) {
    const node = nodeAt(guest, description.file.inode);
    node.opens--;
    release(guest, node);
  }
  if (HAS_CHANNELS || IMPORTS.fd_flock) guest.wake(); // another thread may wait for this
}

/** @type {(description: Description) => boolean} */
export const readsInput = ({ role }) => role === stdin || role === tty;

/** @type {(description: Description) => boolean} */
export const isDevice = ({ role }) => role === nullDevice || role === randomDevice;

/** @type {(guest: Guest, description: Description) => boolean} */
export const isTerminal = (guest, { role }) => Boolean(guest.options.terminal) && (role <= stderr || role === tty);
