// A program's arguments, clocks, randomness and end.
/** @import { Guest } from "../guest.js" */
/** @import { Provider } from "../types.js" */
import { build } from "../build.js";
import { Exit, millisecond } from "../guest.js";

const success = 0, invalid = 28;
const realtime = 0, monotonic = 1, lastClock = 3;

/** @type {(guest: Guest) => string[]} */
const argumentsOf = (guest) => guest.part("args", () => [build.name, ...(guest.options.args ?? [])]);

/** @type {(guest: Guest) => string[]} */
const environmentOf = (guest) => guest.part("env", () => Object.entries(guest.options.env ?? {}).map((pair) => pair.join("=")));

/** @type {(guest: Guest, list: string[], count: number, size: number) => number} */
function putSizes(guest, list, count, size) {
  guest.put32(count, list.length);
  guest.put32(size, new TextEncoder().encode(list.join("")).length + list.length);
  return success;
}

/** @type {(guest: Guest, list: string[], pointers: number, buffer: number) => number} */
function putStrings(guest, list, pointers, buffer) {
  list.forEach((text, i) => {
    const bytes = new TextEncoder().encode(`${text}\0`);
    guest.put32(pointers + 4 * i, buffer);
    guest.slice(buffer, bytes.length).set(bytes);
    buffer += bytes.length;
  });
  return success;
}

/** @type {Provider} */
export const args_sizes_get = (guest, count, size) => putSizes(guest, argumentsOf(guest), count, size);

/** @type {Provider} */
export const args_get = (guest, pointers, buffer) => putStrings(guest, argumentsOf(guest), pointers, buffer);

/** @type {Provider} */
export const environ_sizes_get = (guest, count, size) => putSizes(guest, environmentOf(guest), count, size);

/** @type {Provider} */
export const environ_get = (guest, pointers, buffer) => putStrings(guest, environmentOf(guest), pointers, buffer);

/** @type {Provider} */
export function clock_res_get(guest, clock, result) {
  if (clock >>> 0 > lastClock) return invalid;
  guest.put64(result, clock === realtime ? millisecond : 1000);
  return success;
}

/** @type {Provider} */
export function clock_time_get(guest, clock, _precision, result) {
  if (clock >>> 0 > lastClock) return invalid;
  guest.put64(result, clock === realtime ? guest.wall() : guest.observe() - (clock === monotonic ? 0 : guest.state.idle));
  return success;
}

/** @type {Provider} */
export function random_get(guest, buffer, size) {
  const bytes = guest.slice(buffer, size), mostAtOnce = 65536;
  for (let at = 0; at < bytes.length; at += mostAtOnce) crypto.getRandomValues(bytes.subarray(at, at + mostAtOnce));
  return success;
}

/** @type {Provider} */
export const sched_yield = () => success;

/** @type {Provider} */
export const copy_count = (guest) => guest.state.copies;

/** @type {Provider} */
export function proc_exit(_guest, status) {
  throw new Exit(status);
}

/** @type {Provider} */
export const emscripten_force_exit = proc_exit;

/** @type {Provider} */
export const emscripten_get_now = (guest) => guest.observe() / millisecond;

/** @type {Provider} */
export function emscripten_notify_memory_growth() {}

/** @type {Provider} */
export function uncaught(guest, type, what) {
  throw new Error(`uncaught exception of type ${guest.text(type)}${what ? `: ${guest.text(what)}` : ""}`);
}
