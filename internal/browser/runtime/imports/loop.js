// Emscripten's event loop: sleeps, delayed calls and the main loop. Whichever import is waiting runs the callbacks that are due.
/** @import { Guest } from "../guest.js" */
/** @import { Provider } from "../types.js" */
import { millisecond } from "../guest.js";
import { addTimer, dispatch, loopOf, nextDue } from "../timers.js";

const frame = Math.floor(1e9 / 60);

/**
 * A sleep takes its turn among the timers: those before it run, and the main loop does not.
 * @type {Provider}
 */
export function emscripten_sleep(guest, ms) {
  const { wait } = guest, hasCallbacks = IMPORTS.event_loop;
  if (!wait.end) {
    wait.end = { due: guest.now() + (ms >>> 0) * millisecond, sequence: hasCallbacks ? loopOf(guest).sequence + 1 : 0 };
    return guest.block(hasCallbacks ? 0 : wait.end.due);
  }
  if (IMPORTS.event_loop && dispatch(guest, wait.end, false)) return;
  if (guest.now() < wait.end.due) guest.block(Math.min(wait.end.due, IMPORTS.event_loop ? nextDue(guest) : Infinity));
}

/** @type {Provider} */
export const emscripten_sleep_with_yield = emscripten_sleep;

/** @type {Provider} */
export function event_loop(guest) {
  const loop = loopOf(guest), ticking = loop.main && !loop.main.paused;
  if (!ticking && !loop.timers.length && !loop.expected) return;
  if (!guest.wait.unwound) {
    guest.wait.unwound = true;
    return guest.block(0);
  }
  if (!dispatch(guest, { due: Infinity, sequence: 0 }, ticking)) guest.block(Math.min(nextDue(guest), loop.main && ticking ? loop.main.due : Infinity));
}

/** @type {Provider} */
export function async_call(guest, pointer, argument, ms) {
  addTimer(guest, ms < 0 ? frame : ms * millisecond, pointer, [argument]);
}

/** @type {Provider} */
export function main_loop_set(guest, pointer, parameters, argument, fps) {
  const loop = loopOf(guest);
  if (loop.main) throw new Error("emscripten_set_main_loop: there is a main loop already; call emscripten_cancel_main_loop first");
  const period = fps > 0 ? Math.max(Math.floor(1e9 / fps), 1) : frame;
  loop.main = { due: guest.now(), sequence: ++loop.sequence, pointer, args: parameters ? [argument] : [], period };
  guest.wake();
}

/** @type {Provider} */
export const main_loop_exists = (guest) => Boolean(loopOf(guest).main);

/** @type {Provider} */
export function emscripten_cancel_main_loop(guest) {
  loopOf(guest).main = undefined;
  guest.wake();
}

/** @type {(guest: Guest, paused: boolean) => void} */
function pause(guest, paused) {
  const { main } = loopOf(guest);
  if (main) main.paused = paused;
  guest.wake();
}

/** @type {Provider} */
export const emscripten_pause_main_loop = (guest) => pause(guest, true);

/** @type {Provider} */
export const emscripten_resume_main_loop = (guest) => pause(guest, false);
