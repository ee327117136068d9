// The terminal's mode and size. Whoever shows the terminal echoes and edits lines.
/** @import { Guest } from "../guest.js" */
/** @import { Syscall } from "../types.js" */
import { descriptionOf, isTerminal } from "../system/descriptors.js";
import { EINVAL, ENOTTY } from "../system/errno.js";
import { allModeFlags, canonical, echo, modeOf } from "../system/input.js";

/** @type {(guest: Guest, fd: number) => void} */
function checkTerminal(guest, fd) {
  if (!isTerminal(guest, descriptionOf(guest, fd))) throw ENOTTY;
}

/**
 * Announces the mode, which after a restore may not be the usual one.
 * @param {Guest} guest
 */
export function start(guest) {
  const { flags } = modeOf(guest);
  guest.options.onTerminalMode?.({ lines: Boolean(flags & canonical), echo: Boolean(flags & echo) });
}

/** @type {Syscall} */
export function tty_get(guest, fd, result) {
  checkTerminal(guest, fd);
  const { flags, least, tenths } = modeOf(guest);
  [flags, least, tenths].forEach((field, i) => guest.put32(result + 4 * i, field));
}

/** @type {Syscall} */
export function tty_set(guest, fd, mode) {
  checkTerminal(guest, fd);
  const flags = guest.u32(mode) & allModeFlags, least = guest.u32(mode + 4), tenths = guest.u32(mode + 8);
  if (least > 255 || tenths > 255) throw EINVAL;
  Object.assign(modeOf(guest), { flags, least, tenths });
  start(guest);
}

/** @type {Syscall} */
export function tty_size(guest, fd, result) {
  checkTerminal(guest, fd);
  const { rows, columns } = guest.options.terminalSize?.() ?? { rows: 24, columns: 80 };
  guest.put32(result, rows);
  guest.put32(result + 4, columns);
}
