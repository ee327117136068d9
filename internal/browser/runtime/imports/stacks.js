// Fibers, and the values in a stack's frames.
/** @import { Guest } from "../guest.js" */
/** @import { Provider, Stack, Task } from "../types.js" */

/** @type {(guest: Guest) => Map<number, Stack>} by the address of each one's emscripten_fiber_t */
const fibersOf = (guest) => guest.part("fibers", () => new Map());

/** @param {Guest} guest */
const taskOf = (guest) => /** @type {Task} */ (guest.thread.tasks.at(-1));

/**
 * Makes an import's first attempt unwind the stack, and reports whether that is done.
 * @param {Guest} guest
 */
function isUnwound(guest) {
  if (guest.wait.unwound) return true;
  guest.wait.unwound = true;
  guest.block(0);
  return false;
}

/** @type {Provider} */
export function fiber_init(guest, key, entry, argument, stackTop) {
  fibersOf(guest).set(key, { entry, args: [argument], sp: stackTop >>> 0, isFiber: true });
}

/** @type {Provider} */
export function fiber_drop(guest, key) {
  fibersOf(guest).delete(key);
}

/** @type {Provider} */
export function fiber_swap(guest, from, to) {
  if (from === to || guest.wait.swapped || !isUnwound(guest)) return;
  const fibers = fibersOf(guest), next = fibers.get(to), task = taskOf(guest);
  if (!next) throw new Error("switch to a fiber that is running, was dropped or was never made");
  guest.wait.swapped = true;
  fibers.delete(to);
  fibers.set(from, task.stack);
  task.stack = next;
  guest.block(0);
}

/** @type {Provider} */
export function fiber_overflow() {
  throw new Error("a thread, fiber or coroutine has overflowed its C stack: give it a larger one");
}

/**
 * Gives a conservative collector the frames' values, and returns the room that they need.
 * @waits
 * @type {Provider}
 */
export function copy_locals(guest, buffer, room) {
  if (!isUnwound(guest)) return 0;
  const out = guest.slice(buffer, room).fill(0);
  let size = 0;
  for (const { stack: { frames } } of guest.thread.tasks) {
    if (frames && size < out.length) out.set(frames.subarray(0, out.length - size), size);
    size += frames?.length ?? 0;
  }
  return (size + 7) & ~7;
}
