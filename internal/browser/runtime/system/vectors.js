// The lists of buffers that reads and writes take.
/** @import { Guest } from "../guest.js" */
import { EINVAL } from "./errno.js";

const maxVectors = 1024;

/** @type {(guest: Guest, list: number, count: number) => Uint8Array[]} */
export function buffersAt(guest, list, count) {
  if (count >>> 0 > maxVectors) throw EINVAL;
  const buffers = [];
  for (let at = list; count--; at += 8) buffers.push(guest.slice(guest.u32(at), guest.u32(at + 4)));
  return buffers;
}

/** @param {Uint8Array[]} buffers */
export const totalSize = (buffers) => buffers.reduce((total, { length }) => total + length, 0);

/**
 * Copies as much as fits, and returns how much that is.
 * @type {(buffers: Uint8Array[], data: Uint8Array) => number}
 */
export function scatter(buffers, data) {
  let done = 0;
  for (const buffer of buffers) {
    const piece = data.subarray(done, done + buffer.length);
    buffer.set(piece);
    done += piece.length;
  }
  return done;
}

/**
 * Returns a copy of the buffers' first bytes after those skipped.
 * @type {(buffers: Uint8Array[], most?: number, skipped?: number) => Uint8Array<ArrayBuffer>}
 */
export function gather(buffers, most = Infinity, skipped = 0) {
  const data = new Uint8Array(Math.min(totalSize(buffers) - skipped, most));
  let done = 0;
  for (const buffer of buffers) {
    const piece = buffer.subarray(skipped, skipped + data.length - done);
    data.set(piece, done);
    done += piece.length;
    skipped = Math.max(skipped - buffer.length, 0);
  }
  return data;
}

/**
 * Takes bytes off the front of a queue that has them.
 * @type {(queue: (Uint8Array | null)[], size: number) => void}
 */
export function consume(queue, size) {
  while (queue[0] && queue[0].length <= size) size -= queue.shift()?.length ?? 0;
  if (queue[0]) queue[0] = queue[0].subarray(size);
}
