// The files that a module's user gives to the program, and reads back.
/** @import { Guest } from "../guest.js" */
import { contentsOf, putFile } from "./contents.js";
import { always, resolve } from "./resolve.js";
import { nodeAt, rootInode } from "./tree.js";

/** @type {(guest: Guest, path: string, data: string | Uint8Array) => void} */
export function writeFile(guest, path, data) {
  if (!/[^/.][^/]*$/.test(path) || path.split("/").includes("..")) throw new Error(`"${path}" does not name a file: give its whole path, without ".."`);
  putFile(guest, path, typeof data === "string" ? new TextEncoder().encode(data) : data);
}

/** @type {(guest: Guest, path: string) => Uint8Array<ArrayBuffer> | undefined} */
export function readFile(guest, path) {
  try {
    const { node } = resolve(guest, nodeAt(guest, rootInode), path, always);
    return node && !node.children && node.lazy === undefined ? contentsOf(guest, node).slice() : undefined;
  } catch (error) {
    if (typeof error === "number") return undefined;
    throw error;
  }
}
