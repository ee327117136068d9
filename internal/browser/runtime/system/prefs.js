// Mirrors /prefs, where SDL_GetPrefPath leads, in the database. A directory is stored as null.
/** @import { Guest } from "../guest.js" */
/** @import { Node } from "./types.js" */
import { contentsOf, putFile } from "./contents.js";
import { hasDatabase, loadArea, storeValues } from "./database.js";
import { childOf, directory, nodeAt, plant, rootInode } from "./tree.js";
import { warn } from "./warning.js";

const area = "prefs";

/** @returns {{ stored?: Map<string, string>, last?: Promise<unknown> }} what the database has been given, once it has been read */
const newMirror = () => ({});

/** @param {Node} node */
const versionOf = ({ inode, revision }) => `${inode} ${revision}`;

/** @type {(guest: Guest, node: Node | undefined, path: string) => [string, Node][]} */
const walk = (guest, node, path) => (!node || node.target || node.lazy !== undefined ? [] : [
  [path, node], ...[...(node.children ?? [])].flatMap(([name, inode]) => walk(guest, nodeAt(guest, inode), `${path}/${name}`)),
]);

/** @param {Guest} guest */
const allPrefs = (guest) => new Map(walk(guest, childOf(guest, nodeAt(guest, rootInode), area), `/${area}`));

/**
 * Stored files replace those of a snapshot, unless the program has one open.
 * @param {Guest} guest
 */
export async function loadPrefs(guest) {
  const entries = hasDatabase() && (await loadArea(area).catch((error) => warn(guest, "/prefs will not be kept", error)));
  if (!entries) return;
  const present = allPrefs(guest), stored = (guest.cached(newMirror).stored = new Map());
  for (const [path, data] of entries) {
    if (present.get(path)?.opens) continue;
    stored.set(path, versionOf(data ? putFile(guest, path, data) : plant(guest, path, directory)));
  }
}

/**
 * Stores what has changed. A file that is open may be half written, so it is left for later unless withOpen is set.
 * @type {(guest: Guest, withOpen?: boolean) => Promise<unknown> | undefined}
 */
export function storePrefs(guest, withOpen) {
  const mirror = guest.cached(newMirror), { stored } = mirror;
  if (!stored) return undefined;
  const present = allPrefs(guest);
  /** @type {[string, unknown][]} */
  const changes = [...stored.keys()].filter((path) => !present.has(path)).map((path) => [path, undefined]);
  for (const [path] of changes) stored.delete(path);
  for (const [path, node] of present) {
    if (stored.get(path) === versionOf(node) || (node.opens && !node.children && !withOpen)) continue;
    stored.set(path, versionOf(node));
    changes.push([path, node.children ? null : contentsOf(guest, node).slice()]);
  }
  if (changes.length) {
    mirror.last = storeValues(area, changes).catch((error) => {
      for (const [path] of changes) stored.set(path, ""); // the next store tries again
      warn(guest, "storing /prefs", error);
    });
  }
  return mirror.last;
}
