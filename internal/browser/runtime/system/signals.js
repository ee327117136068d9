// The timers of setitimer, and the waits that their signals end. The C library runs the handlers.
/** @import { Guest } from "../guest.js" */
import { blocked, EINTR } from "./errno.js";

/**
 * @typedef {object} Signals
 * @property {number} arrived has bit n − 1 for signal n
 * @property {number} round counts the takings. A wait from an earlier round ends too, since its thread may await the signal.
 * @property {{ due: number, interval: number }[]} timers of which one that is off is due at zero
 */

// SIGALRM, SIGVTALRM and SIGPROF.
const timerSignals = [14, 26, 27];

/** @type {(guest: Guest) => Signals} */
export const signalsOf = (guest) => guest.part("signals", () => ({ arrived: 0, round: 0, timers: timerSignals.map(() => ({ due: 0, interval: 0 })) }));

/**
 * All but the first timer count processor time.
 * @type {(guest: Guest, which: number) => number}
 */
export const timerNow = (guest, which) => guest.now() - (which ? guest.state.idle : 0);

/**
 * Periods that have passed unnoticed give one signal.
 * @param {Guest} guest
 */
export function expireTimers(guest) {
  const signals = signalsOf(guest);
  signals.timers.forEach((timer, which) => {
    const now = timerNow(guest, which), { due, interval } = timer;
    if (!due || now < due) return;
    signals.arrived |= 1 << ((timerSignals[which] ?? 0) - 1);
    timer.due = interval && now + interval - ((now - due) % interval);
  });
}

/**
 * Ends an attempt that must wait, unless a signal ends the call.
 * @type {(guest: Guest, until: number) => never}
 */
export function suspend(guest, until) {
  if (IMPORTS.signal_take) {
    expireTimers(guest);
    const { arrived, round, timers } = signalsOf(guest);
    if (arrived || (guest.wait.round ?? round) !== round) throw EINTR;
    guest.block(Math.min(until, timers[0]?.due || Infinity));
    guest.wait.round = round;
  } else {
    guest.block(until);
  }
  throw blocked;
}
