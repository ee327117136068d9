// The names that open even though the tree lacks them.
/** @import { Guest } from "../guest.js" */
/** @import { Description, Node } from "./types.js" */
import { describe, findDescription, nullDevice, randomDevice, tty } from "./descriptors.js";
import { ENOENT } from "./errno.js";
import { directoryOf, pathAt } from "./resolve.js";
import { pathOf } from "./tree.js";

/** @type {(guest: Guest, dir: Node, path: string) => string} without its dots */
function absolute(guest, dir, path) {
  const names = [];
  for (const name of `${path[0] === "/" || !dir.links ? "" : pathOf(guest, dir)}/${path}`.split("/")) {
    if (name === "..") names.pop();
    else if (name && name !== ".") names.push(name);
  }
  return names.join("/");
}

/**
 * Returns the device at a path whose look-up has failed, or fails again.
 * @type {(guest: Guest, error: unknown, fd: number, address: number, size: number) => Description}
 */
export function deviceInstead(guest, error, fd, address, size) {
  if (error !== ENOENT) throw error;
  const name = /^dev\/(.*)/.exec(absolute(guest, directoryOf(guest, fd), pathAt(guest, address, size)))?.[1] ?? "";
  if (name === "null") return describe(guest, { role: nullDevice });
  if (name === "random" || name === "urandom") return describe(guest, { role: randomDevice });
  if (name === "tty" && guest.options.terminal) return describe(guest, { role: tty });
  const stream = findDescription(guest, ["stdin", "stdout", "stderr"].indexOf(name));
  if (!stream) throw ENOENT;
  return stream;
}
