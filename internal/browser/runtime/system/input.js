// Standard input, and the mode of the terminal that it may be.
/** @import { Guest } from "../guest.js" */
import { millisecond } from "../guest.js";
import { EAGAIN } from "./errno.js";
import { suspend } from "./signals.js";
import { consume, gather, scatter, totalSize } from "./vectors.js";

// The flags of a terminal's mode: see docs/files.md.
export const canonical = 1, echo = 2, allModeFlags = 127;
const timeUnit = 100 * millisecond, mostAtOnce = 65536;

/** @type {(guest: Guest) => { flags: number, least: number, tenths: number }} */
export const modeOf = (guest) => guest.part("terminal", () => ({ flags: allModeFlags, least: 1, tenths: 0 }));

/**
 * Returns the input that has come, and whether its end follows.
 * @param {Guest} guest
 */
export function pendingInput({ state: { input }, options }) {
  if (!input.length) options.onInputWait?.();
  const end = input.indexOf(null), pieces = /** @type {Uint8Array[]} */ (end < 0 ? input : input.slice(0, end));
  return { pieces, size: totalSize(pieces), hasEnded: end >= 0 };
}

/**
 * As in termios, a terminal that is not in lines waits for some bytes, or for a time since the last one came.
 * @type {(guest: Guest, size: number, room: number) => void}
 */
function awaitKeys(guest, size, room) {
  const { wait } = guest, { least, tenths } = modeOf(guest);
  if (size >= Math.max(Math.min(least, room), 1)) return;
  if (least && !(tenths && size)) wait.deadline = Infinity;
  else if (size !== wait.arrived) wait.deadline = guest.now() + tenths * timeUnit;
  wait.arrived = size;
  if (guest.now() < wait.deadline) suspend(guest, wait.deadline);
}

/** @type {(guest: Guest, buffers: Uint8Array[], mayWait: boolean) => number} */
export function readInput(guest, buffers, mayWait) {
  const { input } = guest.state, { terminal } = guest.options, room = totalSize(buffers), { pieces, size, hasEnded } = pendingInput(guest);
  if (!room) return 0;
  const inLines = !IMPORTS.tty_set || !terminal || modeOf(guest).flags & canonical;
  if (!hasEnded) {
    if (!size && !mayWait) throw EAGAIN;
    if (IMPORTS.tty_set && !inLines && mayWait) awaitKeys(guest, size, room);
    else if (!size) suspend(guest, Infinity);
  }
  const data = gather(pieces, Math.min(room, mostAtOnce)), lineEnd = terminal && inLines ? data.indexOf(10) + 1 : 0;
  const done = scatter(buffers, data.subarray(0, lineEnd || data.length));
  consume(input, done);
  // At a terminal, the end of input ends only one read.
  if (terminal && hasEnded && !size && guest.options.stdin === undefined) input.shift();
  return done;
}
