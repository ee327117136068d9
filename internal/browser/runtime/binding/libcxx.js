// The layouts of libc++'s string, string_view and vector. bind/libcxx.go has the same.
/** @import { Binding, Store } from "../types.js" */
import { give, update } from "./binding.js";
import { allocate, countOf } from "./memory.js";
import { characters, decode, encode, place } from "./text.js";

const maxShort = 10, maxDepth = 1000;

/**
 * @param {Binding} b
 * @param {number} at
 * @param {number} first
 * @param {number} second
 * @param {number} third
 */
function storeWords(b, at, first, second, third) {
  const { view } = b.guest;
  view.setUint32(at, first, true);
  view.setUint32(at + 4, second, true);
  view.setUint32(at + 8, third, true);
}

/**
 * @param {Binding} b
 * @param {number} at
 */
export function loadString(b, at) {
  const { guest } = b, first = guest.u32(at), size = guest.u32(at + 4), last = guest.u32(at + 8);
  if (b.alternate) return last >> 31 ? decode(b, first, size) : decode(b, at, last >> 24);
  return first & 1 ? decode(b, last, size) : decode(b, at + 1, (first & 255) >> 1);
}

/**
 * @param {Binding} b
 * @param {number} at
 * @param {string} text
 */
export function storeString(b, at, text) {
  const size = encode(text), capacity = (size + 16) & ~15;
  if (size <= maxShort) {
    storeWords(b, at, b.alternate ? 0 : size << 1, 0, b.alternate ? size << 24 : 0);
    place(b, b.alternate ? at : at + 1, size);
    return;
  }
  const data = place(b, allocate(b, capacity), size);
  if (b.alternate) storeWords(b, at, data, size, capacity | (1 << 31));
  else storeWords(b, at, capacity | 1, size, data);
}

/**
 * @param {Binding} b
 * @param {number} at
 */
export const loadStringView = (b, at) => decode(b, b.guest.u32(at), b.guest.u32(at + 4));

/**
 * @param {Binding} b
 * @param {number} at
 * @param {string} text
 */
export function storeStringView(b, at, text) {
  if (b.mode === update && loadStringView(b, at) === text) return;
  const size = encode(text);
  b.guest.put32(at, characters(b, size));
  b.guest.put32(at + 4, size);
}

/** @param {Binding} b */
function descend(b) {
  if (++b.depth > maxDepth) throw new RangeError(`a value has vectors nested more than ${maxDepth} deep`);
}

/**
 * @param {Binding} b
 * @param {number} at
 * @param {number} size
 * @param {(b: Binding, at: number, count: number) => unknown} loadAll
 */
export function loadVector(b, at, size, loadAll) {
  descend(b);
  const begin = b.guest.u32(at), values = loadAll(b, begin, Math.trunc((b.guest.u32(at + 4) - begin) / size));
  b.depth--;
  return values;
}

/**
 * @param {Binding} b
 * @param {number} at
 * @param {ArrayLike<unknown>} values
 * @param {number} size
 * @param {Store} storeAll
 */
export function storeVector(b, at, values, size, storeAll) {
  descend(b);
  const { mode } = b, bytes = countOf(values) * size, begin = bytes && allocate(b, bytes);
  b.mode = Math.min(mode, give); // there is nothing to keep in new memory
  storeAll(b, begin, values);
  b.mode = mode;
  storeWords(b, at, begin, begin + bytes, begin + bytes);
  b.depth--;
}
