// The program's memory as OpenGL reads and writes it, with every pointer and count checked.
/** @import { Guest } from "../guest.js" */
import { invalidValue, Refusal } from "./refusal.js";

/**
 * @template T
 * @typedef {{ new (buffer: ArrayBuffer, offset: number, length: number): T, from(values: number[]): T, BYTES_PER_ELEMENT: number }} ArrayType
 */

export class Memory {
  #guest;

  /** @param {Guest} guest */
  constructor(guest) {
    this.#guest = guest;
  }

  /**
   * Returns a part of the memory, in place.
   * @param {number} pointer
   * @param {number} size
   */
  bytes(pointer, size) {
    if (size < 0) throw new Refusal(invalidValue);
    if (!size) return new Uint8Array();
    const start = pointer < 0 ? pointer >>> 0 : pointer;
    if (!start || start + size > this.#guest.bytes.length) {
      throw new Error(`OpenGL was given ${size} bytes at address ${start}, which the program does not have`);
    }
    return this.#guest.slice(start, size);
  }

  /**
   * Returns numbers in place or, if they are not aligned, a copy.
   * @template T
   * @param {ArrayType<T>} Type
   * @param {number} pointer
   * @param {number} count
   */
  read(Type, pointer, count) {
    return viewOf(Type, this.bytes(pointer, count * Type.BYTES_PER_ELEMENT));
  }

  /**
   * @param {ArrayType<ArrayBufferView>} Type
   * @param {number} pointer
   * @param {number[]} values
   */
  write(Type, pointer, values) {
    const { buffer } = Type.from(values);
    this.bytes(pointer, buffer.byteLength).set(new Uint8Array(buffer));
  }

  /**
   * Writes an integer, unless the pointer is null.
   * @param {number} pointer
   * @param {number} value
   */
  writeOptional(pointer, value) {
    if (pointer) this.write(Int32Array, pointer, [value]);
  }

  /**
   * Reads a string, up to its zero byte if the size is negative.
   * @param {number} pointer
   */
  text(pointer, size = -1) {
    if (size >= 0) return new TextDecoder().decode(this.bytes(pointer, size));
    const { bytes } = this.#guest, start = pointer >>> 0, end = bytes.indexOf(0, start);
    const terminated = this.bytes(pointer, (end < 0 ? Math.max(bytes.length, start) : end) - start + 1);
    return new TextDecoder().decode(terminated.subarray(0, -1));
  }

  /**
   * Writes as much of a string as there is room for, and a zero byte. Its length goes to lengthPointer.
   * @param {string | null} text
   * @param {number} room
   * @param {number} lengthPointer
   * @param {number} pointer
   */
  writeText(text, room, lengthPointer, pointer) {
    const encoded = new TextEncoder().encode(text ?? ""), out = this.bytes(pointer, Math.min(room, encoded.length + 1));
    const length = Math.max(out.length - 1, 0);
    out.fill(0).set(encoded.subarray(0, length));
    this.writeOptional(lengthPointer, length);
  }
}

/**
 * Sees bytes as numbers, after copying them if they are not aligned.
 * @template T
 * @param {ArrayType<T>} Type
 * @param {Uint8Array} bytes
 */
export function viewOf(Type, bytes) {
  const aligned = bytes.byteOffset % Type.BYTES_PER_ELEMENT ? bytes.slice() : bytes;
  return new Type(/** @type {ArrayBuffer} */ (aligned.buffer), aligned.byteOffset, aligned.length / Type.BYTES_PER_ELEMENT);
}
