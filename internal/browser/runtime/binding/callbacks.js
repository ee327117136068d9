// The functions of JavaScript that a program calls. It knows each by a key, as bind/callbacks.go tells.
/** @import { Guest } from "../guest.js" */
/** @import { Binding, Provider } from "../types.js" */
import { callOut } from "../supplied.js";
import { inTwoParts } from "./binding.js";

const stateLastKey = 8, stateTrampolines = 16;

/**
 * @param {Binding} b
 * @returns {(slot: number, fn: Function | null) => unknown}
 */
export const keep = (b) => (slot, fn) => {
  if (!(slot >>> 0 === slot && slot < b.slots)) throw new RangeError(`there is no slot ${slot} among the ${b.slots} for callbacks: raise --callback-slots`);
  return (b.kept[slot] = fn);
};

/**
 * @param {Binding} b
 * @param {Function} fn
 */
function keptKey(b, fn) {
  if (typeof fn !== "function") throw new TypeError(`a function is needed, not ${typeof fn}`);
  return b.kept.indexOf(fn) + 1;
}

/**
 * Takes the keys in turn, so that a pointer which the program has wrongly kept is likely to find none.
 * @param {Binding} b
 * @param {Function} fn
 */
function lendKey(b, fn) {
  for (let i = 0; i < b.slots; i++) {
    const key = b.slots + 1 + (b.lastLent = (b.lastLent + 1) % b.slots);
    if (b.callbacks.get(key)) continue;
    b.callbacks.set(key, fn);
    b.undo.push(() => b.callbacks.set(key, undefined));
    return key;
  }
  throw new RangeError(`${b.slots} callbacks are lent at once: raise --callback-slots`);
}

/**
 * @param {Binding} b
 * @param {number} index of the callback's type
 * @param {Function | null} fn
 */
export function functionPointer(b, index, fn) {
  return fn === null ? 0 : b.guest.u32(b.guest.u32(b.state + stateTrampolines) + 4 * (index * 2 * b.slots + (keptKey(b, fn) || lendKey(b, fn)) - 1));
}

/**
 * Returns the key from which the glue makes a std::function.
 * @param {Binding} b
 * @param {Function | null} fn
 */
export function closure(b, fn) {
  const kept = fn === null ? 0 : keptKey(b, fn);
  if (!fn || kept) return kept;
  const key = Math.max(b.guest.u32(b.state + stateLastKey), 2 * b.slots) + 1;
  if (key === 2 ** 32) throw new RangeError("the program has been given four billion functions: keep one, and pass that");
  b.guest.put32(b.state + stateLastKey, key);
  b.callbacks.set(key, fn);
  return key;
}

/** @type {Provider} */
export const release = (guest, key) => void guest.binding.callbacks.delete(key >>> 0);

/**
 * @param {Binding} b
 * @param {number} key
 */
export function callback(b, key) {
  const fn = key >>> 0 <= b.slots ? b.kept[key - 1] : b.callbacks.get(key >>> 0);
  if (fn) return fn;
  throw new Error("the program calls a callback that was only lent for a call, or given before a restore: pass a kept function, and keep it again after a restore");
}

/**
 * Follows a callback for which the program cannot wait. One that throws has ended the program.
 * @param {Binding} b
 * @param {unknown} result
 */
export function settled(b, result) {
  b.impatient--;
  if (b.failure) throw b.failure;
  if (result instanceof Promise) throw new Error("a callback has returned a promise: bind the program with --async-callbacks");
  return result;
}

/**
 * Calls a function that may return a promise.
 * @param {Guest} guest
 * @param {(b: Binding) => [unknown, (result: any) => unknown]} start gives the function's result, and what passes it on
 */
export function serve(guest, start) {
  const b = guest.binding;
  const done = callOut(guest, () => {
    const [result, finish] = inTwoParts(b, () => start(b));
    return result instanceof Promise ? result.then((value) => () => finish(value)) : () => finish(result);
  });
  if (b.failure) throw b.failure;
  return /** @type {(() => unknown) | undefined} */ (done)?.();
}

/**
 * Compares a value with one that has been loaded.
 * @param {any} value
 * @param {any} loaded
 * @returns {boolean}
 */
export function differs(value, loaded) {
  if (!value || !loaded || typeof loaded !== "object") return !Object.is(value, loaded);
  if (loaded.$) return value.$?.life !== loaded.$.life;
  if (!Array.isArray(loaded) && !(loaded instanceof Uint8Array)) return Object.keys(loaded).some((key) => differs(value[key], loaded[key]));
  return value.length !== loaded.length || loaded.some((element, i) => differs(value[i], element));
}
