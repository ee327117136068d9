// Finds room in the program's memory, and moves arrays in and out.
/** @import { Binding, Store } from "../types.js" */
import { callNow, hand, lend, make, rehearse } from "./binding.js";

/**
 * @param {Binding} b
 * @param {number} size
 */
export function malloc(b, size) {
  if (!b.guest.exports.malloc) throw new Error("the program does not export malloc, so it can be given only numbers");
  const address = size < 2 ** 31 ? callNow(b, "malloc", size + 1) >>> 0 : 0;
  if (!address) throw new Error("the program has no memory left for a value");
  return address;
}

/**
 * @param {Binding} b
 * @param {number} size
 */
export function calloc(b, size) {
  const address = malloc(b, size);
  b.guest.slice(address, size).fill(0);
  return address;
}

/**
 * @param {Binding} b
 * @param {number} address
 */
export function freeLater(b, address) {
  b.undo.push(() => callNow(b, "free", address));
  return address;
}

/**
 * Returns memory that lasts as long as the call.
 * @param {Binding} b
 * @param {number} size
 */
export function reserve(b, size) {
  const { top } = b;
  if (top + size + 16 > b.end) return freeLater(b, malloc(b, size));
  b.top = top + ((size + 16) & ~15);
  return top;
}

/**
 * @param {Binding} b
 * @param {number} size
 */
export function reserveZeroed(b, size) {
  const at = reserve(b, size), { view, bytes } = b.guest;
  if (size > 64 || at >= b.top || at < b.state) bytes.fill(0, at, at + size);
  else for (let i = 0; i < size; i += 4) view.setUint32(at + i, 0); // fill is slow to start, and scratch memory comes in whole words
  return at;
}

/**
 * Returns the memory for the contents of a std::string or a std::vector.
 * @param {Binding} b
 * @param {number} size
 */
export const allocate = (b, size) => (b.mode < hand ? reserve(b, size) : make(b, b.allocate, size));

/**
 * Has a function destroy some values.
 * @param {Binding} b
 * @param {string} entry
 * @param {number} at
 * @param {number} count
 * @param {number} size
 */
export function drop(b, entry, at, count, size) {
  for (let i = 0; i < count; i++) callNow(b, entry, at + i * size);
}

/**
 * Puts a value into memory for the call. With a function that drops it, it is a real object.
 * @param {Binding} b
 * @param {Store} store
 * @param {number} size
 * @param {unknown} value
 * @param {string} [dropper]
 */
export function lendValue(b, store, size, value, dropper, count = 1, stride = 0) {
  const at = reserveZeroed(b, size);
  if (dropper) {
    b.mode = rehearse;
    store(b, at, value);
    b.mode = hand;
  }
  store(b, at, value);
  b.mode = lend;
  if (dropper) b.undo.push(() => drop(b, dropper, at, count, stride));
  return at;
}

/**
 * Is lendValue for an array, which a zeroed element follows.
 * @param {Binding} b
 * @param {Store} storeAll
 * @param {number} size
 * @param {ArrayLike<unknown> | null} values
 * @param {string} [dropper]
 */
export function lendAll(b, storeAll, size, values, dropper) {
  if (values === null) return 0;
  const count = countOf(values);
  return lendValue(b, storeAll, (count + 1) * size, values, dropper, count, size);
}

/**
 * @param {ArrayLike<unknown>} values
 * @param {number} [wanted]
 */
export function countOf(values, wanted) {
  if (!Array.isArray(values) && !(ArrayBuffer.isView(values) && values.length >= 0)) throw new TypeError(`an array is needed, not ${typeof values}`);
  if (wanted !== undefined && values.length !== wanted) throw new RangeError(`an array of ${wanted} elements is needed, not of ${values.length}`);
  return values.length;
}

/**
 * @param {number} wanted
 * @param {ArrayLike<unknown>} values
 */
export function atLeast(wanted, values) {
  if (countOf(values) < wanted) throw new RangeError(`an array has ${values.length} elements, and its parameter is declared with ${wanted}`);
}

/**
 * Returns the length that some arrays share.
 * @param {number} limit
 * @param {number} first
 * @param {number[]} others
 */
export function sharedLength(limit, first, ...others) {
  if (others.some((other) => other !== first)) throw new RangeError(`arrays of ${[first, ...others].join(" and ")} elements share one length`);
  if (first > limit) throw new RangeError(`an array has ${first} elements, and its length's type holds only ${limit}`);
  return first;
}

/**
 * Refuses a count that the program has made up.
 * @param {Binding} b
 * @param {number} at
 * @param {number} size
 */
export function checkRange(b, at, size) {
  if (size < 0 || at + size > b.guest.bytes.length) throw new RangeError(`${size} bytes at address ${at} are outside the program's memory`);
}

/**
 * Is checkRange for an address that JavaScript gives.
 * @param {Binding} b
 * @param {number} at
 * @param {number} size
 */
export function checkAddress(b, at, size) {
  if (!(at > 0)) throw new RangeError(`${at} is not an address`);
  checkRange(b, at, size);
}

/**
 * @param {Binding} b
 * @param {number} at
 * @param {number} count
 */
export const loadBytes = (b, at, count) => b.guest.slice(at, count).slice();

/**
 * Copies values into an array of the caller's.
 * @param {any} target
 * @param {ArrayLike<unknown>} values
 */
export function refill(target, values) {
  if (target.set) target.set(values);
  else for (let i = 0; i < values.length; i++) target[i] = values[i];
}

/**
 * @param {Binding} b
 * @param {number} at
 * @param {number} shift
 * @param {number} bits
 */
export function loadBits(b, at, shift, bits) {
  return BigInt.asUintN(bits, b.guest.slice(at, (shift + bits + 7) >> 3).reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n) >> BigInt(shift));
}

/**
 * @param {Binding} b
 * @param {number} at
 * @param {number} shift
 * @param {number} bits
 * @param {number | bigint} value
 */
export function storeBits(b, at, shift, bits, value) {
  const changed = (BigInt.asUintN(bits, BigInt(value)) ^ loadBits(b, at, shift, bits)) << BigInt(shift);
  b.guest.slice(at, (shift + bits + 7) >> 3).forEach((byte, i, bytes) => (bytes[i] = byte ^ Number((changed >> BigInt(8 * i)) & 255n)));
}
