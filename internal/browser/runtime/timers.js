// The callbacks of Emscripten's event loop, in the order in which internal/host/emscripten runs them.
/** @import { Guest } from "./guest.js" */
import { millisecond } from "./guest.js";

/**
 * @typedef {{ due: number, sequence: number }} Moment
 * @typedef {Moment & { pointer: number, args: number[], transfer?: number }} Timer which cannot run until that transfer has ended
 * @typedef {object} Loop
 * @property {number} sequence numbers what is scheduled, so that things due at once run in the order in which they were made
 * @property {Timer[]} timers with the next one last
 * @property {Timer & { period: number, paused?: boolean }} [main]
 * @property {number} expected how many transfers will yet add a callback
 * @property {number} burstAt
 * @property {number} burst how many callbacks have run at that time
 */

// So many callbacks at one instant cost a millisecond of virtual time. One that keeps scheduling itself then cannot hold up the timers.
const maxBurst = 100;

/** @type {(guest: Guest) => Loop} */
export const loopOf = (guest) => guest.part("loop", () => ({ sequence: 0, timers: [], expected: 0, burstAt: 0, burst: 0 }));

/** @type {(a: Moment, b: Moment) => boolean} */
const before = (a, b) => a.due < b.due || (a.due === b.due && a.sequence < b.sequence);

/** @param {Guest} guest */
export const nextDue = (guest) => loopOf(guest).timers.at(-1)?.due ?? Infinity;

/** @type {(guest: Guest, delay: number, pointer: number, args: number[]) => Timer} */
export function addTimer(guest, delay, pointer, args) {
  const loop = loopOf(guest), timer = { due: guest.now() + delay, sequence: ++loop.sequence, pointer, args };
  loop.timers.splice(loop.timers.findLastIndex((other) => before(timer, other)) + 1, 0, timer);
  guest.wake();
  return timer;
}

/**
 * Starts the earliest callback that is due and comes before end, and reports whether there was one.
 * @param {Guest} guest
 * @param {Moment} end
 * @param {boolean | undefined} ticking says whether the main loop may run
 */
export function dispatch(guest, end, ticking) {
  const loop = loopOf(guest), { main, timers } = loop, now = guest.now(), timer = timers.at(-1);
  const next = ticking && main && (!timer || before(main, timer)) ? main : timer;
  if (!next || next.due > now || !before(next, end)) return false;
  if (IMPORTS.transfer_start && next.transfer) {
    guest.block();
    return true;
  }
  if (next === main) {
    // Turns keep their pace whatever each takes, but those that were missed are not made up.
    main.due = (now - main.due < main.period ? main.due : now) + main.period;
    main.sequence = ++loop.sequence;
  } else {
    timers.pop();
  }
  loop.burst = loop.burstAt === now ? loop.burst + 1 : 1;
  loop.burstAt = now;
  if (guest.options.virtualTime && loop.burst >= maxBurst) guest.state.clock += millisecond;
  guest.callBack(next.pointer, ...next.args);
  return true;
}
