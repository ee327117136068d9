// SDL's clock, input, frames and sound, as internal/host/sdl serves them.
/** @import { InputEvent } from "../api.js" */
/** @import { Guest } from "../guest.js" */
/** @import { Provider } from "../types.js" */
import { maxEvents } from "../events.js";
import { frameAt } from "../frame.js";
import { millisecond } from "../guest.js";

/**
 * @typedef {object} SDL
 * @property {number} screen the address of the C side's struct screen
 * @property {number} played the time up to which the script has been played
 * @property {number} simultaneous how many of the events at that time have been played
 * @property {boolean} [noWaitSinceFrame]
 */

const forever = 2n ** 63n - 1n;
// In milliseconds: how long a program that polls may run before the event loop can bring it input.
const longestTurn = 4;
// The limits of runtime/SDL2/audio.h and audio_speaker.c.
const minRate = 1000, maxRate = 384000, maxSoundFrames = 2048;

/** @type {(guest: Guest) => SDL} */
const sdlOf = (guest) => guest.part("sdl", () => ({ screen: 0, played: 0, simultaneous: 0 }));

/** When the program last gave way, by the real clock. */
const turnOf = () => ({ began: performance.now() });

/** @param {InputEvent} event */
const timeOf = ({ at = 0 }) => Math.round(at * millisecond);

/**
 * Returns the events of the script that are still to come, with the next one last.
 * @param {Guest} guest
 */
function unplayed(guest) {
  const { played, simultaneous } = sdlOf(guest);
  const script = (guest.options.events ?? []).filter((event) => timeOf(event) >= played).sort((a, b) => timeOf(a) - timeOf(b));
  return script.filter((event, i) => timeOf(event) > played || i >= simultaneous).reverse();
}

/**
 * Queues the script's events that are due, and returns the time of the next.
 * @param {Guest} guest
 * @param {number} now
 */
function gather(guest, now) {
  const sdl = sdlOf(guest), script = guest.cached(unplayed), { events } = guest.state;
  for (let next; (next = script.at(-1)); script.pop()) {
    const time = timeOf(next);
    if (time > now || events.length >= maxEvents) return time;
    sdl.simultaneous = time === sdl.played ? sdl.simultaneous + 1 : 1;
    sdl.played = time;
    events.push({ ...next });
  }
  return Infinity;
}

/** @type {Provider} */
export const sdl_now = (guest) => BigInt(guest.observe());

/** @type {Provider} */
export const sdl_wake = (guest) => guest.wake();

/**
 * Always gives way once. Unless queue is null, input or a queued event ends the wait.
 * @type {Provider}
 */
export function sdl_wait(guest, deadline, queue) {
  const { wait, state } = guest, now = guest.now();
  sdlOf(guest).noWaitSinceFrame = false;
  guest.cached(turnOf).began = performance.now();
  const nextEvent = queue ? gather(guest, now) : Infinity;
  const hasEvents = queue && (state.events.length > 0 || guest.u32(queue) > 0);
  const until = hasEvents ? 0 : deadline === forever ? Infinity : Number(deadline);
  if (wait.unwound && now >= until) return;
  wait.unwound = true;
  guest.block(Math.max(Math.min(until, nextEvent), 0));
}

/**
 * Under virtual time, the real clock must not decide when threads take turns.
 * @param {Guest} guest
 */
const canGiveWay = ({ wait, nested, options, state }) => !wait.unwound && !nested && !(options.virtualTime && state.threads.length > 1);

/**
 * Fills in a struct input, if there is any. It looks at the clock, so that a program that spins on it reaches the script's next event.
 * @waits
 * @type {Provider}
 */
export function sdl_poll(guest, input) {
  const { events } = guest.state, turn = guest.cached(turnOf);
  if (!events.length && canGiveWay(guest) && performance.now() - turn.began > longestTurn) {
    guest.wait.unwound = true;
    return guest.block(0);
  }
  if (guest.wait.unwound) turn.began = performance.now();
  if (!events.length) gather(guest, guest.observe());
  const event = events.shift();
  if (!event) return 0;
  const { kind, code, character, pad, x, y } = event;
  [kind, code, pad || character, x, y].forEach((field, i) => guest.put32(input + 4 * i, field ?? 0));
  return 1;
}

/** @type {Provider} */
export function sdl_present(guest, screen) {
  const sdl = sdlOf(guest), { onFrame, virtualTime } = guest.options;
  sdl.screen = screen;
  // Time passes even in a loop that never sleeps.
  if (sdl.noWaitSinceFrame && virtualTime) guest.state.clock += millisecond;
  sdl.noWaitSinceFrame = true;
  if (!onFrame) return;
  const frame = frameAt(guest, screen);
  if (!frame) throw new Error("the program has overwritten SDL's screen");
  onFrame(frame);
}

/**
 * The program paces its sound by the clock, so this never waits.
 * @type {Provider}
 */
export function sdl_play(guest, address, frames, rate, gap) {
  const { onSound } = guest.options;
  if (!onSound) return;
  if (frames >>> 0 > maxSoundFrames || rate < minRate || rate > maxRate || gap < 0) throw new Error("the program has overwritten SDL's speaker");
  onSound({ rate, gap: Number(gap), samples: new Int16Array(guest.slice(address, 4 * frames).slice().buffer) });
}
