// Moves strings in and out as UTF-8. The engine's codecs are slow to start, so short ASCII goes through loops.
/** @import { Binding } from "../types.js" */
import { give, update } from "./binding.js";
import { checkRange, malloc, reserve } from "./memory.js";

const short = 32;
const encoder = /* @__PURE__ */ new TextEncoder(), decoder = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });
const buffer = /* @__PURE__ */ new Uint8Array(1 << 16);
/** Begins with the bytes of the string that was last encoded. */
let encoded = buffer;

/**
 * Returns the size of a string, which place then writes.
 * @param {unknown} text
 */
export function encode(text) {
  if (typeof text !== "string") throw new TypeError(`a string is needed, not ${text === null ? text : typeof text}`);
  const { length } = text;
  if (3 * length > buffer.length) return (encoded = encoder.encode(text)).length;
  encoded = buffer;
  let i = 0;
  if (length <= short) for (let code; i < length && (code = text.charCodeAt(i)) < 128; i++) buffer[i] = code;
  return i === length ? length : encoder.encodeInto(text, buffer).written;
}

/**
 * Writes what encode has left, and a NUL.
 * @param {Binding} b
 * @param {number} at
 * @param {number} size
 */
export function place(b, at, size) {
  const { bytes } = b.guest;
  if (size > short) bytes.set(encoded.subarray(0, size), at);
  else for (let i = 0; i < size; i++) bytes[at + i] = /** @type {number} */ (buffer[i]);
  bytes[at + size] = 0;
  encoded = buffer;
  return at;
}

/**
 * @param {Binding} b
 * @param {number} at
 * @param {number} size
 */
export function decode(b, at, size) {
  checkRange(b, at, size);
  const { view } = b.guest, end = at + size;
  let text = "", i = at;
  if (size <= short) {
    for (let word; i + 4 <= end && !((word = view.getInt32(i, true)) & 0x80808080); i += 4) {
      text += String.fromCharCode(word & 255, (word >> 8) & 255, (word >> 16) & 255, word >> 24);
    }
    for (let code; i < end && (code = view.getUint8(i)) < 128; i++) text += String.fromCharCode(code);
  }
  return i === end ? text : decoder.decode(b.guest.bytes.subarray(at, end));
}

/**
 * @param {Binding} b
 * @param {number} at
 */
export function loadText(b, at) {
  if (!at) return null;
  const { bytes } = b.guest;
  let end = at;
  while (end < at + short && bytes[end]) end++;
  return decode(b, at, (bytes[end] === 0 ? end : bytes.indexOf(0, end)) - at);
}

/** @param {string} text */
function encodeWithoutNUL(text) {
  const size = encode(text);
  if (text.includes("\0")) throw new RangeError("a C string cannot hold a NUL");
  return size;
}

/**
 * Places what encode has left, where the mode says.
 * @param {Binding} b
 * @param {number} size
 */
export const characters = (b, size) => place(b, b.mode < give ? reserve(b, size + 1) : malloc(b, size), size);

/**
 * @param {Binding} b
 * @param {string | null} text
 */
export const textAddress = (b, text) => (text === null ? 0 : characters(b, encodeWithoutNUL(text)));

/**
 * @param {Binding} b
 * @param {number} at
 * @param {string | null} text
 */
export function storeText(b, at, text) {
  if (b.mode !== update || loadText(b, b.guest.u32(at)) !== text) b.guest.put32(at, textAddress(b, text));
}

/**
 * @param {Binding} b
 * @param {number} at
 * @param {number} room
 */
export function loadChars(b, at, room) {
  const size = b.guest.slice(at, room).indexOf(0);
  return decode(b, at, size < 0 ? room : size);
}

/**
 * @param {Binding} b
 * @param {number} at
 * @param {string} text
 * @param {number} room
 */
export function storeChars(b, at, text, room) {
  if (b.mode === update && loadChars(b, at, room) === text) return;
  const size = encodeWithoutNUL(text);
  if (size >= room) throw new RangeError(`a string of ${size} bytes and its NUL do not fit in char[${room}]`);
  b.guest.slice(at, room).fill(0);
  place(b, at, size);
}
